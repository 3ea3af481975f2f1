package org.decisiontrail.internal.recover;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.decisiontrail.internal.verify.ErasureNote;

/** The new trail's records that have no content, until a note in that trail accounts for each. */
final class Unexplained {
  private record Cause(String agentId, String reason) {}

  private final Orders orders;
  private final BitSet positions = new BitSet();
  private int[] causes = new int[0];

  Unexplained(Orders orders) {
    this.orders = orders;
  }

  /** Takes the index of the trusted note that erased the record; negative if there is none. */
  void add(long position, int cause) {
    int at = Math.toIntExact(position);
    causes = Ints.ensureCapacity(causes, at + 1, at);
    causes[at] = cause;
    positions.set(at);
  }

  void cover(Orders.Order order) {
    Arrays.stream(order.note.positions().toArray())
        .forEach(position -> positions.clear(Math.toIntExact(position)));
  }

  /**
   * Signs notes for those that are left: with a trusted note's own reason, or with the incident's.
   */
  void sign(
      Leaves leaves,
      Instructions instructions,
      String incidentId,
      BiConsumer<String, String> agentAndNote) {
    Cause incident =
        new Cause(instructions.agentId(), "content lost or kept out in incident " + incidentId);
    Map<Integer, Cause> known = new HashMap<>();
    Map<Cause, ErasureNote.Builder> notes = new LinkedHashMap<>();
    positions.stream()
        .forEach(
            position -> {
              Cause cause =
                  causes[position] < 0
                      ? incident
                      : known.computeIfAbsent(
                          causes[position],
                          index ->
                              new Cause(orders.get(index).agent, orders.get(index).note.reason()));
              ErasureNote.Builder note =
                  notes.computeIfAbsent(cause, unused -> new ErasureNote.Builder(cause.reason()));
              note.add(position, requireNonNull(leaves.get(position)));
              if (note.isFull()) {
                agentAndNote.accept(cause.agentId(), note.build().sign(instructions.signer()));
                notes.remove(cause);
              }
            });
    notes.forEach(
        (cause, note) ->
            agentAndNote.accept(cause.agentId(), note.build().sign(instructions.signer())));
  }
}
