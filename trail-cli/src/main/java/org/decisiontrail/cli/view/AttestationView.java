package org.decisiontrail.cli.view;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.core.Attestation;

/** What witnesses and time stamps say of a checkpoint, for people and for programs. */
public final class AttestationView {
  private AttestationView() {}

  /** Returns a time with its age, since whoever shows a checkpoint may show an old one. */
  public static String withAge(Instant time) {
    return Times.show(time) + " (" + Times.distance(time, Instant.now()) + ")";
  }

  /** Returns the labels of those who cosigned, or nothing if nobody did. */
  public static Optional<String> witnesses(Attestation attestation) {
    return Optional.of(attestation.witnesses().keySet())
        .filter(labels -> !labels.isEmpty())
        .map(labels -> labels.stream().map(Words::name).collect(Collectors.joining(", ")));
  }

  public static Map<String, Object> jsonOf(Attestation attestation) {
    Map<String, Object> fields = new HashMap<>();
    attestation.time().ifPresent(time -> fields.put("attested_at", time.toString()));
    if (!attestation.witnesses().isEmpty()) {
      fields.put("witnesses", Maps.transformValues(attestation.witnesses(), Instant::toString));
    }
    return fields;
  }
}
