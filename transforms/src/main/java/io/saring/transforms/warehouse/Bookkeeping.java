package io.saring.transforms.warehouse;

import java.sql.SQLException;
import java.util.Optional;

/** The table that says which tables are Saring's, whose they are and what they hold. */
final class Bookkeeping {
  static final String TABLE = "_saring";
  static final String COLUMNS =
      "(name text NOT NULL PRIMARY KEY, token text NOT NULL, query text NOT NULL,"
          + " dataset text NOT NULL, lake text NOT NULL, commit_number bigint NOT NULL,"
          + " run text NOT NULL, next_delivery bigint NOT NULL)";

  /** What is known of one table. The query is a summary's SELECT, or empty for a dataset's rows. */
  record Entry(String token, String query, String dataset, String lake, Feed.Mark mark) {}

  private final Database database;
  private final Engine engine;

  Bookkeeping(Database database, Engine engine) {
    this.database = database;
    this.engine = engine;
  }

  Optional<Entry> find(String table) throws SQLException {
    return database
        .query(
            "SELECT * FROM " + database.qualified(TABLE) + " WHERE name = ?",
            row ->
                new Entry(
                    row.getString("token"),
                    row.getString("query"),
                    row.getString("dataset"),
                    row.getString("lake"),
                    new Feed.Mark(
                        row.getLong("commit_number"),
                        row.getString("run"),
                        row.getLong("next_delivery"))),
            engine.folded(table))
        .stream()
        .findFirst();
  }

  void put(String table, Entry entry) throws SQLException {
    String name = engine.folded(table);
    database.update("DELETE FROM " + database.qualified(TABLE) + " WHERE name = ?", name);
    database.update(
        "INSERT INTO " + database.qualified(TABLE) + " VALUES " + Database.placeholders(8),
        name,
        entry.token(),
        entry.query(),
        entry.dataset(),
        entry.lake(),
        entry.mark().commit(),
        entry.mark().run(),
        entry.mark().nextDelivery());
  }
}
