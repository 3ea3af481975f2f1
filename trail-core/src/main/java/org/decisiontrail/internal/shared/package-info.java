/**
 * Strict text, JSON and small files: the rules that the command and the MCP tools share with core.
 */
@NullMarked
package org.decisiontrail.internal.shared;

import org.jspecify.annotations.NullMarked;
