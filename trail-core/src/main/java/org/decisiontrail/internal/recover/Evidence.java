package org.decisiontrail.internal.recover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.decisiontrail.Finding;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Reason;
import org.decisiontrail.TrailReport;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.verify.Checks;

/**
 * What one pass over each source has shown.
 *
 * @param sources the copies, then the damaged trail
 * @param report the verification of the damaged trail
 */
record Evidence(
    List<Source> sources, TrailReport report, SignedPart signed, Orders orders, Contents contents) {
  /** Reads the sources, and refuses a stranger among them or a checkpoint that they cannot give. */
  static Evidence gather(List<Source> sources, Instructions instructions) {
    Source damaged = sources.get(sources.size() - 1);
    List<Source> copies = sources.subList(0, sources.size() - 1);
    TreeHead checkpoint = instructions.checkpoint();
    Orders orders = new Orders(instructions.trusted());
    Contents contents = new Contents(sources);
    Function<Source, TrailReport> survey =
        source ->
            source.survey(
                new Checks(
                    List.of(checkpoint), instructions.trusted(), false, instructions.progress()),
                (stored, candidate) -> {
                  orders.consider(source, stored, candidate);
                  contents.consider(candidate);
                });
    TrailReport report = withOtherDamage(survey.apply(damaged), damaged);
    for (Source copy : copies) {
      boolean isSigned = survey.apply(copy).anchoredRecords() > 0;
      if (!isSigned && !isRelated(copy, damaged, checkpoint)) {
        throw new InvalidInputException(
            copy.name
                + " shares no record with the damaged trail or the checkpoint, so it is of another trail. "
                + Recoverer.REFUSED);
      }
    }
    SignedPart signed =
        instructions.successor()
            ? new SignedPart(damaged, 0, damaged, 0)
            : SignedPart.find(checkpoint, damaged, copies);
    orders.match(signed, sources);
    return new Evidence(sources, report, signed, orders, contents);
  }

  private static boolean isRelated(Source copy, Source damaged, TreeHead checkpoint) {
    if (copy.leaves
        .positions()
        .anyMatch(
            position ->
                Arrays.equals(copy.storedLeaf(position), damaged.storedLeaf(position))
                    || Arrays.equals(copy.leaves.get(position), damaged.leaves.get(position)))) {
      return true;
    }
    SignedPart joined = SignedPart.startingWith(copy, damaged, checkpoint.size());
    return joined.split() > 0 && joined.gives(checkpoint);
  }

  /**
   * The deep check is slow, so it runs only if nothing else explains why recovery was asked for.
   */
  private static TrailReport withOtherDamage(TrailReport report, Source damaged) {
    List<String> damage = damaged.otherDamage(report.valid());
    if (damage.isEmpty()) {
      return report;
    }
    List<Finding> findings = new ArrayList<>();
    damage.forEach(
        detail ->
            findings.add(Finding.builder(Reason.STORE_DAMAGED, Printable.escape(detail)).build()));
    findings.addAll(report.findings());
    TrailReport.Builder whole =
        TrailReport.builder(report.source())
            .findings(
                findings.subList(0, Math.min(findings.size(), Changes.KEPT)),
                report.findingCount() + damage.size())
            .anchoredRecords(report.anchoredRecords())
            .erasedRecords(report.erasedRecords(), report.erasureSignaturesChecked());
    report.byTask().forEach(whole::task);
    return whole.build();
  }
}
