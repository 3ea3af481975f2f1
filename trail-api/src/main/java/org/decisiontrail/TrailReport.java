package org.decisiontrail;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.immutables.value.Value;

/** The verification of a whole trail. */
@Value.Immutable
@ValueStyle
@SuppressWarnings("exports")
public abstract class TrailReport extends Report {
  TrailReport() {}

  /** Starts the report of an empty, intact source. */
  public static Builder builder(SourceKind source) {
    return new Builder(source);
  }

  /** Returns what held the records. */
  public abstract SourceKind source();

  /** Returns the verdict on each task's chain, in order of each task's first record. */
  @Value.Redacted
  public abstract Map<String, VerificationResult> byTask();

  /** Returns how many records a matching checkpoint covers; 0 with no checkpoint. */
  public abstract long anchoredRecords();

  /**
   * Returns the sum over all chains. It can be valid while the trail is not, as when a whole task
   * was removed: {@link #valid()} is the verdict.
   */
  @Value.Derived
  public VerificationResult chains() {
    long records = 0;
    long broken = 0;
    String firstBrokenAt = null;
    for (VerificationResult chain : byTask().values()) {
      records += chain.recordCount();
      broken += chain.brokenCount();
      if (firstBrokenAt == null) {
        firstBrokenAt = chain.firstBrokenAt().orElse(null);
      }
    }
    return VerificationResult.of(records, broken, firstBrokenAt);
  }

  /**
   * Returns how many recoveries the trail has been through. Each is a record of {@code
   * trail:incidents}.
   */
  public final long incidentCount() {
    VerificationResult incidents = byTask().get(Thought.INCIDENTS_TASK);
    return incidents == null ? 0 : incidents.recordCount();
  }

  /**
   * Returns the time of the largest attested checkpoint, given a policy or time stamps to check it
   * by.
   */
  @Value.Default
  public Optional<Instant> attestedAt() {
    return Optional.empty();
  }

  /** Returns how many records' times were judged, if that was asked for. */
  @Value.Default
  public Optional<Dating> dating() {
    return Optional.empty();
  }

  /** Returns what is odd and yet no finding, such as a time in the future, in words for people. */
  @Value.Default
  public List<String> warnings() {
    return List.of();
  }

  /** Builds a report. */
  public static final class Builder {
    private final ImmutableTrailReport.Builder values = new ImmutableTrailReport.Builder();

    private Builder(SourceKind source) {
      values.source(source).findingCount(0).anchoredRecords(0);
      values.erasedRecords(0).erasureSignaturesChecked(false);
    }

    /** Adds the next task. */
    public Builder task(String taskId, VerificationResult chain) {
      values.putByTask(taskId, chain);
      return this;
    }

    /** Sets the findings that are kept, and how many there are in all. */
    public Builder findings(List<Finding> findings, long findingCount) {
      if (findingCount < findings.size()) {
        throw Fields.refused("finding_count", "is less than the number of findings given");
      }
      values.findings(findings).findingCount(findingCount);
      return this;
    }

    /** Sets how many records a matching checkpoint covers. */
    public Builder anchoredRecords(long anchoredRecords) {
      values.anchoredRecords(anchoredRecords);
      return this;
    }

    /** Sets how many records are erased, and whether the erasures' signatures were checked. */
    public Builder erasedRecords(long erasedRecords, boolean signaturesChecked) {
      values.erasedRecords(erasedRecords).erasureSignaturesChecked(signaturesChecked);
      return this;
    }

    /** Sets the time of the largest attested checkpoint. */
    public Builder attestedAt(Instant time) {
      values.attestedAt(Optional.of(time));
      return this;
    }

    /** Sets how many records' times were judged. */
    public Builder dating(Dating dating) {
      values.dating(Optional.of(dating));
      return this;
    }

    /** Sets the warnings. */
    public Builder warnings(List<String> warnings) {
      values.warnings(List.copyOf(warnings));
      return this;
    }

    /** Returns the report. */
    public TrailReport build() {
      return values.build();
    }
  }
}
