package io.saring.transforms.warehouse;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** The columns and primary key of a table, in the database's own words. */
record Layout(List<Column> columns, List<String> key) {
  record Column(String name, String type, boolean required) {
    String definition() {
      return Database.quote(name) + " " + type + (required ? " NOT NULL" : "");
    }
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  Optional<Column> find(String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }

  /** Whether rows of the other layout go in as they are. The order of columns does not matter. */
  boolean holds(Layout other) {
    return key.equals(other.key) && columns.containsAll(other.columns);
  }

  String definitions() {
    return columns.stream().map(Column::definition).collect(joining(", "));
  }

  /** The clause that turns an INSERT into an upsert, in both databases. */
  String onConflict() {
    String updates =
        names().stream()
            .filter(name -> !key.contains(name))
            .map(Database::quote)
            .map(name -> name + " = excluded." + name)
            .collect(joining(", "));
    // A table of nothing but its key still counts the row as written.
    String first = Database.quote(key.get(0));
    return " ON CONFLICT ("
        + Database.quote(key)
        + ") DO UPDATE SET "
        + (updates.isEmpty() ? first + " = excluded." + first : updates);
  }
}
