package org.decisiontrail.jdbc.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.decisiontrail.StorageException;
import org.jspecify.annotations.Nullable;

/** The rules for {@code trail_head}, the same in every database. */
public final class Head {
  public static final int FORMAT = 1;

  private Head() {}

  /**
   * Reads rows that start with the format and the size. It is empty unless they are one sound row.
   *
   * @throws StorageException if the format is a newer one
   */
  public static OptionalLong size(ResultSet rows, Errors errors) throws SQLException {
    if (!rows.next()) {
      return OptionalLong.empty();
    }
    long format = whole(rows.getObject(1));
    long size = whole(rows.getObject(2));
    if (rows.next()) {
      return OptionalLong.empty();
    }
    if (format > FORMAT) {
      throw errors.refused(
          "use", "it has format " + format + ", and this version knows format 1 (upgrade it)");
    }
    return format == FORMAT && size >= 0 ? OptionalLong.of(size) : OptionalLong.empty();
  }

  /** Returns the next position, or refuses a head that an append would have to repair. */
  public static long next(OptionalLong size, long highestPosition, Errors errors) {
    if (size.isEmpty()) {
      throw errors.damaged("its head (trail_head) is missing or is not one sound row; verify it");
    }
    if (highestPosition >= size.getAsLong()) {
      throw errors.damaged(
          "its head counts "
              + size.getAsLong()
              + " records, but position "
              + highestPosition
              + " is taken; verify it");
    }
    return size.getAsLong();
  }

  private static long whole(@Nullable Object value) {
    return value instanceof Integer || value instanceof Long ? ((Number) value).longValue() : -1;
  }
}
