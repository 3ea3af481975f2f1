package org.decisiontrail.internal.log;

import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Signer;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.jspecify.annotations.Nullable;

/** Where the newest checkpoint is kept, and how it is replaced. */
public record Publisher(
    Supplier<Optional<String>> load, BiPredicate<Optional<String>, String> compareAndSet) {
  /** The anchor's text, and its checkpoint unless the anchor is empty. */
  record Held(Optional<String> text, @Nullable TreeHead checkpoint) {}

  /** Returns what the anchor holds, which must be nothing for the first checkpoint only. */
  Held current(boolean first, Signer signer, Set<VerifierKey> trusted) {
    Optional<String> held = load.get();
    if (held.isPresent() == first) {
      throw new InvalidInputException(
          first
              ? "the anchor already holds a checkpoint, so this is not the first; nothing was signed"
              : "the anchor holds no checkpoint, so nothing was signed. If the trail has never had"
                  + " one, ask for the first; if it has, put the last one back");
    }
    Optional<TreeHead> checkpoint = held.map(text -> TreeHead.open(text, trusted));
    checkpoint.ifPresent(previous -> previous.requireOriginOf(signer));
    return new Held(held, checkpoint.orElse(null));
  }

  /** Returns false if another signer was quicker. */
  boolean publish(Held held, TreeHead next) {
    return compareAndSet.test(held.text(), next.note().whole());
  }
}
