package org.decisiontrail.spi;

/**
 * Where one task's rows lie.
 *
 * @param first the lowest position of a row of the task
 * @param last the highest
 * @param rows how many rows the task has
 */
public record TaskSpan(long first, long last, long rows) {}
