package org.decisiontrail.core;

import com.google.common.collect.Lists;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.attest.PolicyFile;
import org.decisiontrail.internal.note.CosignatureKey;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;

/**
 * Which witnesses count, and how many of them must have cosigned a checkpoint (C2SP tlog-policy).
 * Like a public key, it must come from you, never from the data that is being checked. Immutable.
 */
public final class Policy {
  private final PolicyFile file;

  private Policy(PolicyFile file) {
    this.file = file;
  }

  /**
   * Reads a policy of up to 1 MiB and 90 witnesses.
   *
   * @throws InvalidInputException if it is malformed; the message names the line
   */
  public static Policy parse(String text) {
    return new Policy(new PolicyFile(text));
  }

  /** Reads a policy's file. It fails as {@link #parse} does. */
  public static Policy read(Path file) {
    return SavedText.read(file, Note.MAX_LENGTH, Policy::parse);
  }

  /**
   * Returns the keys of its {@code log} lines, if any. Each counts only for the trail that it
   * names.
   */
  public TrustedKeys logKeys() {
    return TrustedKeys.forTheirOwnTrails(file.logs());
  }

  /** Returns its witnesses, in order. */
  public List<Member> witnesses() {
    return file.witnesses().stream().map(Member::new).toList();
  }

  /**
   * Checks a checkpoint's cosignatures. Those of other witnesses are ignored.
   *
   * @throws UntrustedException if there is no quorum, or one of the policy's witnesses has a bad
   *     signature
   */
  public Attestation check(Checkpoint checkpoint) {
    Attestation attestation = attestationOf(checkpoint.head());
    if (!isMetBy(attestation)) {
      throw new UntrustedException(
          "the checkpoint of "
              + checkpoint.size()
              + " records has no quorum of the policy's witnesses; it is cosigned by "
              + (attestation.witnesses().isEmpty()
                  ? "none"
                  : Printable.escape(String.join(", ", attestation.witnesses().keySet()))));
    }
    return attestation;
  }

  Attestation attestationOf(TreeHead checkpoint) {
    List<PolicyFile.Entry> witnesses = file.witnesses();
    Map<CosignatureKey, byte[]> signatures =
        checkpoint.note().signatures(Lists.transform(witnesses, PolicyFile.Entry::key));
    Map<String, Instant> times = new LinkedHashMap<>();
    for (PolicyFile.Entry witness : witnesses) {
      byte[] signature = signatures.get(witness.key());
      if (signature != null) {
        times.put(witness.label(), CosignatureKey.timeOf(signature));
      }
    }
    return new Attestation(
        times, file.quorum().flatMap(quorum -> quorum.completedAt(times)).orElse(null));
  }

  boolean isMetBy(Attestation cosignatures) {
    return file.quorum().isEmpty() || cosignatures.time().isPresent();
  }

  /** One witness of a policy. Immutable. */
  public static final class Member {
    private final PolicyFile.Entry entry;

    private Member(PolicyFile.Entry entry) {
      this.entry = entry;
    }

    /** Returns what the policy calls it. */
    public String label() {
      return entry.label();
    }

    /** Returns the prefix of its endpoints. Only a signer needs one. */
    public Optional<URI> url() {
      return entry.url();
    }

    CosignatureKey key() {
      return entry.key();
    }
  }
}
