/** The daemon threads that every trail shares. None exists until it is needed. */
@NullMarked
package org.decisiontrail.internal.threads;

import org.jspecify.annotations.NullMarked;
