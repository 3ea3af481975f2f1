package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongConsumer;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Query;
import org.decisiontrail.SourceKind;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.log.Checkpointer;
import org.decisiontrail.internal.log.Continuity;
import org.decisiontrail.internal.log.Extension;
import org.decisiontrail.internal.log.Publisher;
import org.decisiontrail.internal.log.RecordProver;
import org.decisiontrail.internal.log.TaskProver;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.read.Listing;
import org.decisiontrail.internal.tree.Frontier;
import org.decisiontrail.spi.TrailSource;
import org.decisiontrail.spi.TrailStore;

/**
 * A trail as one Merkle tree: its checkpoints and proofs. Against a checkpoint, not even someone
 * with full write access to the database can change what it covers unseen. Immutable and
 * thread-safe.
 */
public final class TrailLog {
  private final TrailSource source;
  private final TrustedKeys earlierKeys;
  private final LongConsumer progress;

  TrailLog(TrailSource source, TrustedKeys earlierKeys, LongConsumer progress) {
    this.progress = progress;
    this.source = source;
    this.earlierKeys = earlierKeys;
  }

  /** Returns this log, trusting also what these keys signed before a rotation. */
  public TrailLog trusting(TrustedKeys keys) {
    return new TrailLog(source, earlierKeys.and(keys), progress);
  }

  /**
   * Returns this log, telling every few thousand records how many a checkpoint or a task's proof
   * has checked.
   */
  public TrailLog progress(LongConsumer progress) {
    return new TrailLog(source, earlierKeys, requireNonNull(progress, "progress"));
  }

  /**
   * Verifies the whole trail, signs it, and starts an empty anchor. Do this once in a trail's life:
   * a program that does it whenever the anchor is empty signs for whoever empties it.
   *
   * @throws InvalidInputException if the anchor is not empty
   * @throws DamageException if the trail has a finding
   */
  public Checkpoint firstCheckpoint(SigningKey key, Anchor anchor) {
    return checkpointOf(checkpointer(key, anchor).sign(true), key);
  }

  /**
   * Verifies the records since the anchor's checkpoint, signs the tree that they make with it, and
   * replaces the anchor. If this key has already signed that tree, its checkpoint is returned. Any
   * number of signers may share an anchor.
   *
   * @throws InvalidInputException if the anchor is empty or is another trail's, or the trail is not
   *     on a store that owns its commits
   * @throws UntrustedException if neither this key nor a {@link #trusting trusted} one signed the
   *     anchor's checkpoint
   * @throws DamageException if the trail does not extend that checkpoint, or a new record is broken
   */
  public Checkpoint checkpoint(SigningKey key, Anchor anchor) {
    return checkpointOf(checkpointer(key, anchor).sign(false), key);
  }

  /**
   * Does as {@link #checkpoint} now and then after each interval, on daemon threads that all
   * schedules share. The listener hears of each failure, and of each checkpoint; none is made
   * unless the trail has grown.
   */
  public CheckpointSchedule checkpointEvery(
      Duration interval, SigningKey key, Anchor anchor, CheckpointListener listener) {
    return schedule(interval, key, anchor, listener).start(null);
  }

  /** Makes the same checkpoints on your scheduler, which is never shut down. */
  public CheckpointSchedule checkpointEvery(
      Duration interval,
      SigningKey key,
      Anchor anchor,
      CheckpointListener listener,
      ScheduledExecutorService scheduler) {
    return schedule(interval, key, anchor, listener).start(requireNonNull(scheduler, "scheduler"));
  }

  /**
   * Notices a restored or forked database from a few hundred rows, for start-up and health probes.
   * It does not see an edit to an older record: {@link TrailReader#verify(Checkpoint)} does.
   */
  public CheckResult check(Checkpoint checkpoint) {
    Continuity result =
        source.read(
            snapshot ->
                Continuity.check(snapshot, source.kind(), checkpoint.head(), Frontier.UNOBSERVED));
    return new CheckResult(result.finding(), Math.max(0, result.records() - checkpoint.size()));
  }

  /**
   * Proves that a checkpoint covers a record. The proof holds the record, content included, and
   * nothing of any other.
   *
   * @throws InvalidInputException if the record is unknown, erased, or newer than the checkpoint
   * @throws DamageException if the record, or the tree, is not what the checkpoint signed
   */
  public Proof prove(String recordId, Checkpoint checkpoint) {
    return new Proof(
        source.read(snapshot -> RecordProver.prove(snapshot, recordId, checkpoint.head())));
  }

  /**
   * Proves a task's whole history up to a checkpoint. The key vouches that no record is left out,
   * so this verifies the whole trail first.
   *
   * @throws InvalidInputException if the checkpoint covers none of the task's records, the key is
   *     another trail's, or the proof would be over 256 MiB
   * @throws DamageException if the trail has a finding
   */
  public Proof proveTask(String taskId, Checkpoint checkpoint, SigningKey key) {
    Set<VerifierKey> trusted = Sets.union(trustedWith(key), checkpoint.trusted());
    String sought = Query.task(taskId).taskId().orElseThrow();
    return new Proof(
        TaskProver.prove(
            source, sought, checkpoint.head(), TrailPublicKey.signerOf(key), trusted, progress));
  }

  /**
   * Proves a record by the oldest checkpoint of a history that covers it and that a trusted key
   * signed, so that the proof shows how early the record existed. It fails as {@link #prove(String,
   * Checkpoint)} does.
   */
  public Proof prove(String recordId, History history, TrustedKeys keys) {
    long position = source.read(snapshot -> Listing.requireId(snapshot, recordId).position());
    return prove(recordId, HistoryReader.firstCovering(history, position, keys));
  }

  /**
   * Proves that a checkpoint extends an older one, from a few hundred rows. It shows no record.
   *
   * @throws InvalidInputException if they are of two trails, or the older is the larger
   * @throws UntrustedException if they are of one size, and differ
   * @throws DamageException if the records are not those that both signed
   */
  public ConsistencyProof proveConsistency(Checkpoint older, Checkpoint newer) {
    older.requireSameOrigin(newer);
    if (older.size() > newer.size()) {
      throw new InvalidInputException(
          "the older checkpoint covers "
              + older.size()
              + " records, and the newer only "
              + newer.size());
    }
    if (older.size() == newer.size()) {
      older.requireSameTree(newer);
    }
    Extension proof =
        source.read(snapshot -> Extension.prove(snapshot, older.size(), newer.head()));
    if (!proof.leadsFrom(older.head().root())) {
      throw new DamageException(
          "the first "
              + older.size()
              + " records are not those that the older checkpoint signed; keep both checkpoints, as the evidence");
    }
    return new ConsistencyProof(proof);
  }

  /**
   * Has the anchor's checkpoint attested, unless the history has it already: asks every witness and
   * the authority at once, and checks each answer. It takes no lock, so nothing waits for it. What
   * a party does wrong is in the result, and is not thrown.
   *
   * @param keys those that may have signed the anchor's checkpoint
   * @throws DamageException if the history holds another checkpoint of that size
   */
  public AttestationRound attest(Attester attester, Anchor anchor, TrustedKeys keys) {
    return attester.attest(source, anchor, keys);
  }

  /**
   * Does as {@link #attest} now and then after each interval. Run it beside {@link
   * #checkpointEvery}.
   */
  public AttestationSchedule attestEvery(
      Duration interval,
      Attester attester,
      Anchor anchor,
      TrustedKeys keys,
      AttestationListener listener) {
    return new AttestationSchedule(interval, () -> attest(attester, anchor, keys), listener)
        .start();
  }

  private CheckpointSchedule schedule(
      Duration interval, SigningKey key, Anchor anchor, CheckpointListener listener) {
    Checkpointer checkpointer = checkpointer(key, anchor);
    return new CheckpointSchedule(
        interval,
        () ->
            Optional.of(checkpointer.sign(false))
                .filter(Checkpointer.Outcome::isNew)
                .map(outcome -> checkpointOf(outcome, key)),
        listener);
  }

  private Checkpointer checkpointer(SigningKey key, Anchor anchor) {
    if (source.kind() != SourceKind.TRAIL) {
      throw new InvalidInputException(
          "an export or a Colibri file cannot be signed; import it into a trail first");
    }
    if (source instanceof TrailStore store) {
      Trail.requireOwnCommit(store, "sign");
    }
    return new Checkpointer(
        source,
        TrailPublicKey.signerOf(key),
        trustedWith(key),
        new Publisher(anchor::load, anchor::compareAndSet),
        progress);
  }

  private Checkpoint checkpointOf(Checkpointer.Outcome outcome, SigningKey key) {
    return new Checkpoint(outcome.checkpoint(), trustedWith(key));
  }

  private Set<VerifierKey> trustedWith(SigningKey key) {
    return Sets.union(earlierKeys.keysOf(key.publicKey().name()), Set.of(key.publicKey().key()))
        .immutableCopy();
  }
}
