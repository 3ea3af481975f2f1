package org.decisiontrail.core;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.SavedText;

/**
 * One or more public keys whose signatures count: the current one and, after a rotation, the
 * earlier ones. They must come from you, never from the data that is being checked. Immutable.
 */
public final class TrustedKeys {
  static final TrustedKeys NONE = new TrustedKeys(Set.of());

  private final Set<VerifierKey> keys;

  /** A policy may name many trails, and one's key must not erase in another. */
  private final Set<VerifierKey> forTheirOwnTrails;

  TrustedKeys(Set<VerifierKey> keys) {
    this(keys, Set.of());
  }

  private TrustedKeys(Set<VerifierKey> keys, Set<VerifierKey> forTheirOwnTrails) {
    this.keys = Set.copyOf(keys);
    this.forTheirOwnTrails = Set.copyOf(forTheirOwnTrails);
  }

  static TrustedKeys forTheirOwnTrails(Set<VerifierKey> keys) {
    return new TrustedKeys(Set.of(), keys);
  }

  /** Returns these keys. */
  public static TrustedKeys of(TrailPublicKey key, TrailPublicKey... more) {
    return new TrustedKeys(
        Lists.asList(key, more).stream().map(TrailPublicKey::key).collect(Collectors.toSet()));
  }

  /**
   * Reads keys, one a line. Blank lines are skipped.
   *
   * @throws InvalidInputException if there is none, or a line is no public key
   */
  public static TrustedKeys parse(String text) {
    Set<VerifierKey> keys = new HashSet<>();
    SavedText.clean(text, "the public key", Note.MAX_LENGTH); // Refuses too little and too much.
    int number = 0;
    for (String line : Splitter.on('\n').split(text)) {
      number++;
      // Files that were joined may each have begun with a BOM.
      if (!line.replace('\uFEFF', ' ').isBlank()) {
        try {
          keys.add(TrailPublicKey.parse(line).key());
        } catch (InvalidInputException e) {
          throw new InvalidInputException("line " + number + ": " + e.getMessage());
        }
      }
    }
    if (keys.isEmpty()) {
      throw new InvalidInputException("the public key is empty");
    }
    return new TrustedKeys(keys);
  }

  /** Reads a file of keys. It fails as {@link #parse} does. */
  public static TrustedKeys read(Path file) {
    return SavedText.read(file, Note.MAX_LENGTH, TrustedKeys::parse);
  }

  /** Returns these keys and the others. */
  public TrustedKeys and(TrustedKeys others) {
    return new TrustedKeys(
        Sets.union(keys, others.keys), Sets.union(forTheirOwnTrails, others.forTheirOwnTrails));
  }

  /** Returns whether any of the keys is named as a trail is, and so can sign its checkpoints. */
  public boolean hasKeyNamed(String origin) {
    return keysOf(origin).stream().anyMatch(key -> key.name().equals(origin));
  }

  /** Returns whether there is no key, as in a policy with no {@code log} line. */
  public boolean isEmpty() {
    return keys.isEmpty() && forTheirOwnTrails.isEmpty();
  }

  /** Lists the keys. */
  @Override
  public String toString() {
    return Sets.union(keys, forTheirOwnTrails).stream()
        .map(VerifierKey::toString)
        .sorted()
        .toList()
        .toString();
  }

  /** Returns the keys that count where the trail's name is not known. With none, anyone's would. */
  Set<VerifierKey> keys() {
    if (keys.isEmpty()) {
      throw new InvalidInputException(
          "a policy's keys count only with a checkpoint, which names the trail");
    }
    return keys;
  }

  Set<VerifierKey> keysOf(String origin) {
    return Sets.union(keys, Sets.filter(forTheirOwnTrails, key -> key.name().equals(origin)))
        .immutableCopy();
  }
}
