/** The client and server of C2SP tlog-witness, and RFC 3161 time stamps. */
@NullMarked
package org.decisiontrail.witness;

import org.jspecify.annotations.NullMarked;
