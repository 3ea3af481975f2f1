package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.decisiontrail.ConflictException;
import org.decisiontrail.DamageException;
import org.decisiontrail.Erasure;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.StorageException;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailObserver;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.erase.Eraser;
import org.decisiontrail.internal.erase.Selection;
import org.decisiontrail.internal.read.CheckedSource;
import org.decisiontrail.internal.transfer.Importer;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.internal.write.AsyncAppends;
import org.decisiontrail.internal.write.Draft;
import org.decisiontrail.internal.write.GroupCommit;
import org.decisiontrail.internal.write.OwnRecords;
import org.decisiontrail.internal.write.WritePath;
import org.decisiontrail.spi.TrailSource;
import org.decisiontrail.spi.TrailStore;
import org.jspecify.annotations.Nullable;

/**
 * A trail that can be appended to. Keep one for the life of the application and share it.
 *
 * <p>Thread-safe. Concurrent appends share one commit; one that is refused or interrupted does not
 * fail the others. An append that is interrupted while it waits may give up, and then says that
 * nothing was written. An interrupt from before the call does not stop it. Either way the thread's
 * interrupt status is kept. A call waits for other writers up to the store's {@linkplain
 * TrailStore#waitLimit() limit} in all. The clock and the id source must not write to the trail.
 */
public final class Trail extends TrailReader {
  private final WritePath store;
  private final OwnRecords own;
  private final GroupCommit commits;
  private final AsyncAppends async;
  private final @Nullable Supplier<String> idSource;

  private Trail(Builder builder, WritePath store) {
    super(store);
    this.store = store;
    own = new OwnRecords(builder.clock, this::newId);
    commits = new GroupCommit(store, builder.clock);
    async = new AsyncAppends(commits, store, builder.maxQueuedBytes);
    idSource = builder.idSource;
  }

  /** Returns a trail that owns the store, and closes it. */
  public static Trail on(TrailStore store) {
    return builder(store).build();
  }

  /** Starts a trail with its own clock or ids. */
  public static Builder builder(TrailStore store) {
    return new Builder(store);
  }

  /** Starts a recorder, as in {@code trail.task("deploy-42").agent("planner").plan("…")}. */
  public Recorder.Task task(String taskId) {
    return new Recorder.Task(this, taskId);
  }

  /**
   * Appends a thought to its task's chain, and returns the record once it is durable.
   *
   * @throws ConflictException if its id is another record's, or its {@code prevHash} is stale
   * @throws DamageException if the trail is too damaged to go on
   * @throws StorageException if the store fails; it says whether the outcome is unknown
   */
  public ThoughtRecord append(Thought thought) {
    return store.observed(() -> commits.append(List.of(draft(thought)))).get(0);
  }

  /** Appends thoughts in order, all or nothing. It fails as {@link #append} does. */
  public List<ThoughtRecord> appendAll(List<Thought> thoughts) {
    return store.observed(() -> commits.append(drafts(thoughts)));
  }

  /**
   * Queues a thought, and never waits. The future completes once the record is durable, or fails as
   * {@link #append} would. One thread's appends keep their order, asynchronous or not.
   *
   * <p>If the {@linkplain Builder#maxQueuedBytes queue is full}, the future has already failed,
   * with a {@link StorageException} whose cause is a {@link RejectedExecutionException}; nothing
   * was written. A trail that is joined to a transaction refuses it too.
   *
   * <p>{@code cancel} succeeds only while the record can still be left unwritten. Otherwise it
   * returns false, and the future gets the true result. Callbacks run on daemon threads that make
   * no commit, so they may block, append or close the trail.
   */
  public CompletableFuture<ThoughtRecord> appendAsync(Thought thought) {
    return async.append(() -> List.of(draft(thought)), records -> records.get(0));
  }

  /** Queues thoughts in order, all or nothing. It behaves as {@link #appendAsync} does. */
  public CompletableFuture<List<ThoughtRecord>> appendAllAsync(List<Thought> thoughts) {
    return async.append(() -> drafts(thoughts), records -> records);
  }

  /**
   * Copies the records of an export, a Colibri file or another store, with their ids and hashes, in
   * one transaction. This trail must be empty or a prefix of the source, so repeating the import
   * keeps a copy current. It holds the trail's lock, so appends wait, and fail at the store's time
   * limit. The source is not closed.
   *
   * @throws DamageException if the source has a finding, or this trail's records are damaged
   * @throws ConflictException if this trail is no prefix of the source
   * @throws UntrustedException if the source has erased a record that this trail holds; that needs
   *     options with trusted keys
   */
  public ImportResult importFrom(TrailSource source) {
    return importFrom(source, VerifyOptions.builder().build());
  }

  /** Imports as {@link #importFrom(TrailSource)} does, verifying the source with options. */
  public ImportResult importFrom(TrailSource source, VerifyOptions options) {
    Importer.Outcome outcome =
        store.observed(() -> Importer.copy(new CheckedSource(source), store, options.checks()));
    // Also when this import erased nothing: the purge of the one before may have been held up.
    boolean purge =
        outcome.held() > 0 && outcome.report().erasedRecords() > 0 && store.ownsCommit();
    return new ImportResult(outcome, purge ? store.purgeErased() : Optional.empty());
  }

  /** Returns what {@link #erase} would do, or fails as it would. Nothing is signed or changed. */
  public ErasureResult previewErasure(Erasure erasure, SigningKey key) {
    return new ErasureResult(select(erasure, key), Optional.empty());
  }

  /**
   * Removes the content of the selected records for good, and records a signed note of that.
   * Checkpoints stay valid. Each transaction takes up to 10,000 records, so appends go on; if it
   * stops part way, repeat it.
   *
   * @throws InvalidInputException if an id is unknown or is of one of the trail's own records, or
   *     the store does not own its commits; then nothing is erased
   * @throws DamageException if a selected record is broken; then nothing is erased
   * @throws StorageException with an unknown outcome, for any failure after the first 10,000
   *     records
   */
  public ErasureResult erase(Erasure erasure, SigningKey key) {
    return store.observed(
        () -> {
          Selection selection = select(erasure, key);
          Eraser eraser = new Eraser(store, own);
          return new ErasureResult(
              selection, eraser.erase(selection, erasure, TrailPublicKey.signerOf(key)));
        });
  }

  /**
   * Returns what {@link #erase(Erasure, SigningKey, Checkpoint)} would do, or fails as it would.
   */
  public ErasureResult previewErasure(Erasure erasure, SigningKey key, Checkpoint checkpoint) {
    requireSameTrail(key, checkpoint);
    return previewErasure(erasure, key);
  }

  /**
   * Erases as {@link #erase(Erasure, SigningKey)} does, once a checkpoint shows that the key and
   * the records are of one trail. Prefer this: an erasure under another trail's key destroys the
   * content all the same, and stops the signer.
   *
   * @throws InvalidInputException if the key has another name than the checkpoint's trail
   * @throws DamageException if this trail does not lead to the checkpoint
   */
  public ErasureResult erase(Erasure erasure, SigningKey key, Checkpoint checkpoint) {
    requireSameTrail(key, checkpoint);
    return erase(erasure, key);
  }

  /**
   * Fills this empty trail from a damaged one, adds the incident, verifies all of it, commits, and
   * signs. It fails as {@link Recovery#preview} does, and then nothing is written.
   *
   * @throws InvalidInputException if this trail has records, or the order leaves displaced ones
   *     undecided
   * @throws ConflictException if a source or the anchor changed meanwhile
   * @throws StorageException with an unknown outcome if only the signing failed; a checkpoint
   *     finishes it
   */
  public RecoveryPlan recover(Recovery recovery, SigningKey key, Anchor anchor) {
    requireOwnCommit(store, "recover");
    return store.observed(() -> recovery.run(store, own.clock(), key, anchor));
  }

  /**
   * Waits for the appends that have begun or are queued, refuses later ones, and closes the store.
   */
  @Override
  public void close() {
    commits.close();
    async.awaitResults();
    super.close();
  }

  /** Appends under ids that need no look-up, whatever this trail's own id source is. */
  List<ThoughtRecord> appendAllTimeOrdered(List<Thought> thoughts, TimeOrderedIds ids) {
    return store.observed(() -> commits.append(drafts(thoughts, ids)));
  }

  CompletableFuture<List<ThoughtRecord>> appendAllTimeOrderedAsync(
      List<Thought> thoughts, TimeOrderedIds ids) {
    return async.append(() -> drafts(thoughts, ids), records -> records);
  }

  private static List<Draft> drafts(List<Thought> thoughts, TimeOrderedIds ids) {
    return thoughts.stream()
        .map(thought -> Draft.of(thought, ids.get(), Draft.IdOrigin.RANDOM))
        .toList();
  }

  private List<Draft> drafts(List<Thought> thoughts) {
    return thoughts.stream().map(this::draft).toList();
  }

  private Draft draft(Thought thought) {
    if (thought.id().isPresent()) {
      return Draft.of(thought, thought.id().get(), Draft.IdOrigin.THOUGHT);
    }
    boolean isRandom = idSource == null || idSource instanceof TimeOrderedIds;
    return Draft.of(thought, newId(), isRandom ? Draft.IdOrigin.RANDOM : Draft.IdOrigin.ID_SOURCE);
  }

  private String newId() {
    if (idSource == null) {
      return UUID.randomUUID().toString();
    }
    if (idSource instanceof TimeOrderedIds ours) {
      return ours.get();
    }
    String id = store.withoutWrites(idSource);
    Thought.builder().id(id); // Refuses a bad id.
    return id;
  }

  private void requireSameTrail(SigningKey key, Checkpoint checkpoint) {
    checkpoint.head().requireOriginOf(TrailPublicKey.signerOf(key));
    Verifier.refuseOn(log().check(checkpoint).finding().orElse(null), "nothing was erased");
  }

  private Selection select(Erasure erasure, SigningKey key) {
    requireOwnCommit(store, "erase");
    return store.read(snapshot -> new Selection(snapshot, erasure, key.publicKey().key()));
  }

  void requireOwnCommit(String action) {
    requireOwnCommit(store, action);
  }

  /** A signature must never vouch for what the caller can still roll back. */
  static void requireOwnCommit(TrailStore store, String action) {
    if (!store.ownsCommit()) {
      throw new InvalidInputException(
          "cannot " + action + " within the caller's transaction; use a trail on the store itself");
    }
  }

  /** Builds a trail. */
  public static final class Builder {
    private final TrailStore store;
    private Clock clock = Clock.systemUTC();
    private @Nullable Supplier<String> idSource;

    private @Nullable TrailObserver observer;
    private long maxQueuedBytes = 32 << 20;

    private Builder(TrailStore store) {
      this.store = requireNonNull(store, "store");
    }

    /** Sets the clock that stamps records. It never decides their order. */
    public Builder clock(Clock clock) {
      this.clock = requireNonNull(clock, "clock");
      return this;
    }

    /**
     * Sets a thread-safe source of unique ids for thoughts that have none, in place of random
     * UUIDs. {@link TimeOrderedIds} is a ready one. An id that is taken is a {@link
     * ConflictException}.
     */
    public Builder idSource(Supplier<String> idSource) {
      this.idSource = requireNonNull(idSource, "idSource");
      return this;
    }

    /** Sets who is told of commits, failures and the queue. */
    public Builder observer(TrailObserver observer) {
      this.observer = requireNonNull(observer, "observer");
      return this;
    }

    /**
     * Sets the bound on asynchronous appends that have no result yet. A thought counts as two bytes
     * a character and 512 more. An empty queue takes a call of any size. The default is 32 MiB.
     *
     * @throws InvalidInputException if it is not positive
     */
    public Builder maxQueuedBytes(long maxQueuedBytes) {
      if (maxQueuedBytes <= 0) {
        throw new InvalidInputException("\"maxQueuedBytes\" must be more than zero");
      }
      this.maxQueuedBytes = maxQueuedBytes;
      return this;
    }

    /** Returns a trail that owns the store, and closes it. */
    public Trail build() {
      return new Trail(this, new WritePath(store, observer));
    }
  }
}
