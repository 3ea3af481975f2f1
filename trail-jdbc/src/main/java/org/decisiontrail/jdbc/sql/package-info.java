/** What the two databases share. */
@NullMarked
package org.decisiontrail.jdbc.sql;

import org.jspecify.annotations.NullMarked;
