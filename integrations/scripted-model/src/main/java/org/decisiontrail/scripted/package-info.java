/** A stand-in for OpenAI's server, for tests. */
@NullMarked
package org.decisiontrail.scripted;

import org.jspecify.annotations.NullMarked;
