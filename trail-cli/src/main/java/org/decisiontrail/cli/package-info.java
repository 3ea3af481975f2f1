/** The {@code trail} command. This package starts it and parses its arguments. */
@NullMarked
package org.decisiontrail.cli;

import org.jspecify.annotations.NullMarked;
