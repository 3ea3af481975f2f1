/** One file for each command. Each parses, calls the library, and prints. */
@NullMarked
package org.decisiontrail.cli.command;

import org.jspecify.annotations.NullMarked;
