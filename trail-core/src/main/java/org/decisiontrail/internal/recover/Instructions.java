package org.decisiontrail.internal.recover;

import java.util.Set;
import java.util.function.LongConsumer;
import org.decisiontrail.internal.note.Signer;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.jspecify.annotations.Nullable;

/**
 * What the operator asked for.
 *
 * @param checkpoint the newest of the damaged trail
 * @param successor whether the new trail has a new name, and so reproduces no signed part
 * @param keepDisplaced null until the operator has decided
 * @param trusted the signer's key, and the earlier ones
 */
public record Instructions(
    TreeHead checkpoint,
    boolean successor,
    Signer signer,
    Set<VerifierKey> trusted,
    String agentId,
    String reason,
    Set<String> drop,
    Set<String> keepErased,
    @Nullable Boolean keepDisplaced,
    LongConsumer progress) {}
