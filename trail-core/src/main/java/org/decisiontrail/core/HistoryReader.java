package org.decisiontrail.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.internal.verify.Attested;
import org.jspecify.annotations.Nullable;

/** Reads a history's checkpoints, and what the policy and the time stamps say of each. */
record HistoryReader(History history, @Nullable Policy policy, @Nullable TimeStampVerifier stamps) {
  /** Returns the checkpoint of a size that the history lists. Nothing vouches for it yet. */
  static TreeHead head(History history, long size) {
    Optional<String> text = history.checkpoint(size);
    return SavedText.naming(
        history.nameOf(size),
        () -> {
          TreeHead head =
              TreeHead.parse(
                  SavedText.clean(text.orElse(""), "the checkpoint", Note.MAX_LENGTH), 1);
          if (head.size() != size) {
            throw new InvalidInputException(
                "it covers " + head.size() + " records, which is not what its name says");
          }
          return head;
        });
  }

  /** Returns the oldest checkpoint that covers a position and that a trusted key signed. */
  static Checkpoint firstCovering(History history, long position, TrustedKeys keys) {
    for (long size :
        LongStream.of(history.sizes()).filter(size -> size > position).sorted().toArray()) {
      TreeHead head = head(history, size);
      if (SavedText.naming(
          history.nameOf(size), () -> !head.note().signers(keys.keysOf(head.origin())).isEmpty())) {
        return Checkpoint.trusting(head, keys);
      }
    }
    return history.newest(keys); // Whatever is wrong with it is the reason.
  }

  /** Returns every checkpoint up to the newest. An older one counts even if its key was dropped. */
  List<Attested> upTo(Checkpoint newest) {
    List<Attested> all = new ArrayList<>();
    for (long size :
        LongStream.of(history.sizes()).filter(size -> size <= newest.size()).sorted().toArray()) {
      TreeHead head = head(history, size);
      all.add(
          SavedText.naming(
              history.nameOf(size),
              () -> {
                if (!head.origin().equals(newest.origin())) {
                  throw new InvalidInputException(
                      "it is of another trail, " + Printable.quote(head.origin()));
                }
                return new Attested(size, head.root(), attestationOf(head).time().orElse(null));
              }));
    }
    return all;
  }

  Attestation attestationOf(TreeHead head) {
    Attestation cosigned = policy == null ? Attestation.none() : policy.attestationOf(head);
    if (stamps == null) {
      return cosigned;
    }
    return history
        .stamp(head.size())
        .map(
            stamp ->
                cosigned.stampedAt(
                    SavedText.naming(
                        "its .tsr time stamp",
                        () -> stamps.verify(stamp, head.note().text().getBytes(UTF_8)))))
        .orElse(cosigned);
  }
}
