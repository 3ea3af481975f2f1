/** A trail in a SQLite file. */
@NullMarked
package org.decisiontrail.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
