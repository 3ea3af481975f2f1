/** A run's streams, environment and exit status. */
@NullMarked
package org.decisiontrail.cli.terminal;

import org.jspecify.annotations.NullMarked;
