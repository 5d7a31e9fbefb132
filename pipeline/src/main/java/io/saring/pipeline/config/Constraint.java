package io.saring.pipeline.config;

import org.jspecify.annotations.Nullable;

/**
 * What an imported file demands of the data.
 *
 * @param sql the check on one row, or null if there can be none
 * @param obstacle why there can be none
 */
record Constraint(Setting place, String name, @Nullable String sql, String obstacle) {
  static Constraint check(Setting place, String name, String sql) {
    return new Constraint(place, name, sql, "");
  }

  static Constraint unenforceable(Setting place, String name, String obstacle) {
    return new Constraint(place, name, null, obstacle);
  }
}
