package io.saring.pipeline.config;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The column or nested value that an imported constraint is about.
 *
 * @param label its part of a rule's name
 * @param sql how an expression reaches it, or null inside a list, where none does
 * @param parent the struct or list that holds it
 */
record Subject(String label, @Nullable String sql, @Nullable Subject parent) {
  /** Writes a check around the SQL of its subject. */
  interface Condition {
    String on(String subject);
  }

  static Subject column(String name) {
    return new Subject(name, quoteName(name), null);
  }

  static String quoteName(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String quoteText(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String list(List<String> literals) {
    return literals.stream().collect(joining(", ", "(", ")"));
  }

  Subject member(String name) {
    return new Subject(label + "_" + name, sql == null ? null : sql + "." + quoteName(name), this);
  }

  Subject item() {
    return new Subject(label + "_items", null, this);
  }

  String ruleName(String demand) {
    return label + "_" + demand;
  }

  /** A struct that is null has no members to hold to anything. */
  Constraint must(Setting place, String name, Condition condition) {
    if (sql == null) {
      return Constraint.unenforceable(place, name, "a rule cannot look at each item of a list.");
    }
    String check = condition.on(sql);
    return Constraint.check(
        place, name, parent == null ? check : parent.sql() + " IS NULL OR (" + check + ")");
  }
}
