/** Witness policies, and the folder of a trail's attested checkpoints. */
@NullMarked
package org.decisiontrail.internal.attest;

import org.jspecify.annotations.NullMarked;
