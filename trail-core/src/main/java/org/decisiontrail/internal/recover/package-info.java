/** Builds a valid trail from a damaged one and its copies. */
@NullMarked
package org.decisiontrail.internal.recover;

import org.jspecify.annotations.NullMarked;
