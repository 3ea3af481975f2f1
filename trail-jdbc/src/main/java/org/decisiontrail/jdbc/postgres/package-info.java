/** A trail in a PostgreSQL schema. */
@NullMarked
package org.decisiontrail.jdbc.postgres;

import org.jspecify.annotations.NullMarked;
