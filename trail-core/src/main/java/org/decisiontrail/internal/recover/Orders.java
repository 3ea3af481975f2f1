package org.decisiontrail.internal.recover;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.tree.Sha256;
import org.decisiontrail.internal.verify.ErasureNote;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.jspecify.annotations.Nullable;

/** The erasure notes of every source, and the records that they keep erased. */
final class Orders {
  /** The cause of content that stays erased though no trusted note says so. */
  static final int UNTRUSTED = -1;

  /** One note, wherever it was found. */
  static final class Order {
    final ErasureNote note;
    final Set<VerifierKey> signers;
    final String agent;
    private final int index;
    private final Set<Source> sources = new LinkedHashSet<>();
    private final List<Candidate> records = new ArrayList<>();
    private boolean matched;

    private Order(ErasureNote note, Set<VerifierKey> signers, String agent, int index) {
      this.note = note;
      this.signers = signers;
      this.agent = agent;
      this.index = index;
    }

    boolean isTrusted() {
      return !signers.isEmpty();
    }

    /** Returns whether the note was made for the records that have these leaves. */
    boolean fits(LongFunction<byte @Nullable []> leaves) {
      MessageDigest digest = Sha256.newDigest();
      for (long position : note.positions().toArray()) {
        byte[] leaf = leaves.apply(position);
        if (leaf == null) {
          return false;
        }
        digest.update(leaf);
      }
      return Arrays.equals(digest.digest(), note.digest());
    }
  }

  private final Set<VerifierKey> trusted;
  private final List<Order> orders = new ArrayList<>();
  private final Map<String, Order> byText = new HashMap<>();
  private final Fingerprints causes = new Fingerprints();

  Orders(Set<VerifierKey> trusted) {
    this.trusted = trusted;
  }

  /** Keeps a row's content if it is a note, whatever has been done to the rest of the row. */
  void consider(Source source, Row stored, Candidate candidate) {
    if (!ErasureNote.looksLikeOne(stored.bytes(Column.CONTENT))) {
      return;
    }
    Order order =
        byText.computeIfAbsent(
            Rows.requiredText(stored, Column.CONTENT), text -> read(text, candidate));
    if (order != null) {
      order.sources.add(source);
      order.records.add(candidate);
    }
  }

  /** Returns the note that a row holds, if it is one that can be read. */
  @Nullable Order of(Row row) {
    return byText.get(Rows.requiredText(row, Column.CONTENT));
  }

  Order get(int cause) {
    return orders.get(cause);
  }

  /** Returns the index of the note that erased a record, {@link #UNTRUSTED}, or none. */
  int causeOf(Candidate record) {
    return causes.get(record.leaf());
  }

  /** Finds each note's records by its digest, never by its positions alone. */
  void match(SignedPart signed, List<Source> sources) {
    for (Order order : orders) {
      if (!order.isTrusted()
          && order.records.stream().anyMatch(record -> isSignedNote(record, signed))) {
        tryOn(order, signed::leaf);
      }
    }
    for (Order order : unmatched()) {
      for (Source own : order.sources) {
        tryOn(order, own::storedLeaf);
        tryOn(order, own.leaves::get);
        tryOn(order, either(signed::leaf, own::storedLeaf));
        for (Source other : sources) {
          tryOn(order, either(own::storedLeaf, other::storedLeaf));
          tryOn(order, either(other::storedLeaf, own::storedLeaf));
        }
      }
    }
  }

  /** Tries the notes that are left on the leaves of a rebuilt trail. */
  void match(Leaves rebuilt) {
    unmatched().forEach(order -> tryOn(order, rebuilt::get));
  }

  List<Order> unmatched() {
    return orders.stream().filter(order -> order.isTrusted() && !order.matched).toList();
  }

  private void tryOn(Order order, LongFunction<byte @Nullable []> leaves) {
    if (!order.matched && order.fits(leaves)) {
      order.matched = true;
      for (long position : order.note.positions().toArray()) {
        causes.put(leaves.apply(position), order.isTrusted() ? order.index : UNTRUSTED);
      }
    }
  }

  private static boolean isSignedNote(Candidate record, SignedPart signed) {
    return record.hasContent()
        && ErasureNote.isInTask(record.row())
        && signed.holds(record.position(), record.leaf());
  }

  private static LongFunction<byte @Nullable []> either(
      LongFunction<byte @Nullable []> first, LongFunction<byte @Nullable []> second) {
    return position -> {
      byte[] leaf = first.apply(position);
      return leaf == null ? second.apply(position) : leaf;
    };
  }

  private @Nullable Order read(String text, Candidate candidate) {
    try {
      ErasureNote note = ErasureNote.parse(text, Long.MAX_VALUE);
      String agent =
          candidate.sound()
              ? Rows.requiredText(candidate.row(), Column.AGENT_ID)
              : Thought.RECOVERY_AGENT;
      Order order = new Order(note, note.note().signers(trusted), agent, orders.size());
      orders.add(order);
      return order;
    } catch (InvalidInputException | UntrustedException e) {
      return null;
    }
  }
}
