/** Opens the trail that {@code --db} names. */
@NullMarked
package org.decisiontrail.cli.database;

import org.jspecify.annotations.NullMarked;
