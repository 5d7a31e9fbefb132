package io.saring.transforms.warehouse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.store.IoErrors;
import io.saring.transforms.warehouse.Bookkeeping.Entry;
import io.saring.transforms.warehouse.Feed.Difference;
import io.saring.transforms.warehouse.Warehouse.Result;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The steps of one sync, which are the same in every database. */
final class Sync {
  private static final Field DELIVERY = Field.required("_delivery", Type.LONG);
  private static final String NO_QUERY = "";
  private static final int DELIVERIES_PER_STATEMENT = 10_000;

  private final Database database;
  private final WarehouseSettings settings;
  private final Feed feed;
  private final Engine engine;
  private final Bookkeeping bookkeeping;
  private final String table;

  /** The tables that are there and are ours. */
  private final Map<String, Entry> owned = new HashMap<>();

  private long written;
  private long deleted;
  private boolean reloaded;
  private boolean changed;

  Sync(Database database, WarehouseSettings settings, Feed feed) {
    this.database = database;
    this.settings = settings;
    this.feed = feed;
    engine = Engine.of(settings.url());
    bookkeeping = new Bookkeeping(database, engine);
    table = engine.nameOf(settings.table());
  }

  Result run() throws IOException {
    List<String> names = new ArrayList<>(List.of(table));
    names.addAll(settings.summaries().keySet());
    String step = "";
    try {
      Layout layout = layout();
      database.begin(names);
      for (String name : names) {
        claim(name);
      }
      if (!isOvertaken()) {
        boolean stale = syncRows(layout);
        boolean prepared = false;
        for (Map.Entry<String, String> summary : settings.summaries().entrySet()) {
          step = "in the summary \"" + summary.getKey() + "\": ";
          // Whatever follows a recomputed summary may read it.
          stale |= !isCurrent(summary.getKey(), summary.getValue());
          if (stale && !prepared) {
            database.prepareSummaries(table, feed.columns());
            prepared = true;
          }
          syncSummary(summary.getKey(), summary.getValue(), stale);
        }
        step = "";
      }
      if (changed) {
        database.commit();
      }
      return new Result(settings.table(), written, deleted, reloaded);
    } catch (SQLException e) {
      throw new IOException(
          step + Warehouse.sentence(IoErrors.describe(e)) + " " + database.adviceOn(e), e);
    }
  }

  private List<Field> fields() {
    return feed.key().isEmpty()
        ? Stream.concat(feed.columns().stream(), Stream.of(DELIVERY)).toList()
        : feed.columns();
  }

  private Layout layout() throws IOException {
    List<Layout.Column> columns = new ArrayList<>();
    for (Field field : fields()) {
      boolean inKey = feed.key().contains(field.name());
      columns.add(
          new Layout.Column(
              field.name(), database.typeOf(field.type(), inKey), inKey || !field.nullable()));
    }
    Layout layout = new Layout(columns, feed.key());
    try {
      engine.checkColumns(layout.names());
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    return layout;
  }

  private void claim(String name) throws SQLException, IOException {
    if (!database.exists(name)) {
      return;
    }
    Entry entry = bookkeeping.find(name).orElse(null);
    if (entry == null || !database.bears(name, entry.token())) {
      throw refusal(name, "exists, and Saring has no record of creating it");
    }
    if (!entry.dataset().equals(feed.dataset())) {
      throw refusal(name, "belongs to the dataset \"" + entry.dataset() + "\"");
    }
    if (!entry.lake().equals(feed.lakeLocation()) && !feed.knows(entry.mark())) {
      throw refusal(name, "belongs to another lake, at " + entry.lake());
    }
    owned.put(name, entry);
  }

  private IOException refusal(String name, String reason) {
    return new IOException(
        "\""
            + name
            + "\" "
            + reason
            + ". Choose another name in warehouse."
            + (name.equals(table) ? "table" : "summaries")
            + ", or drop or rename that table.");
  }

  /** Whether another sync brought a later commit while this one waited for the lock. */
  private boolean isOvertaken() {
    Entry entry = owned.get(table);
    return entry != null
        && entry.mark().commit() > feed.mark().commit()
        && feed.knows(entry.mark());
  }

  private boolean isCurrent(String name, String query) {
    Entry entry = owned.get(name);
    return entry != null && entry.mark().equals(feed.mark()) && entry.query().equals(query);
  }

  /** Returns whether the rows may have changed. */
  private boolean syncRows(Layout layout) throws SQLException, IOException {
    Entry entry = owned.get(table);
    if (entry == null) {
      String token = database.create(table, layout);
      reload(layout, feed.since(null));
      record(table, token, NO_QUERY);
      return true;
    }
    Layout present = database.layoutOf(table);
    boolean usable = entry.query().equals(NO_QUERY) && present.holds(layout);
    boolean stale = !usable || !isCurrent(table, NO_QUERY);
    if (stale) {
      boolean continues = usable && feed.knows(entry.mark());
      Difference difference = feed.since(continues ? entry.mark() : null);
      if (continues && !difference.isReload()) {
        apply(layout, difference);
      } else {
        deleted = empty(table);
        if (!present.holds(layout) || !layout.holds(present)) {
          database.reshape(table, entry.token(), present, layout);
        }
        reload(layout, difference);
      }
    }
    record(table, entry.token(), NO_QUERY);
    changed |= stale;
    return stale;
  }

  private void reload(Layout layout, Difference difference) throws SQLException, IOException {
    written = database.load(table, layout, rowsOf(difference));
    reloaded = true;
  }

  private void apply(Layout layout, Difference difference) throws SQLException, IOException {
    if (feed.key().isEmpty()) {
      for (List<Long> some : Lists.partition(difference.withdrawn(), DELIVERIES_PER_STATEMENT)) {
        deleted +=
            database.update(
                "DELETE FROM "
                    + database.qualified(table)
                    + " WHERE "
                    + DELIVERY.name()
                    + " IN "
                    + Database.placeholders(some.size()),
                some.toArray());
      }
      written = database.load(table, layout, rowsOf(difference));
    } else {
      deleted = database.delete(table, removedKeysOf(difference));
      written = database.upsert(table, layout, rowsOf(difference));
    }
  }

  private Rows rowsOf(Difference difference) {
    if (!feed.key().isEmpty()) {
      return new Rows(fields(), difference::rows);
    }
    return new Rows(fields(), sink -> difference.rows(new DeliveryColumn(sink)));
  }

  private Rows removedKeysOf(Difference difference) {
    List<String> names = feed.columns().stream().map(Field::name).toList();
    return new Rows(
        feed.key().stream().map(name -> feed.columns().get(names.indexOf(name))).toList(),
        sink -> difference.removedKeys(keys -> sink.accept(keys, 0, keys.size(), 0)));
  }

  private void syncSummary(String name, String query, boolean stale) throws SQLException {
    String token = stale ? recompute(name, query) : requireNonNull(owned.get(name)).token();
    record(name, token, query);
    changed |= stale;
  }

  /** Returns the token of the table that holds the result. */
  private String recompute(String name, String query) throws SQLException {
    // As a subquery it cannot change data, not even in a WITH.
    database.execute(
        "CREATE TEMPORARY TABLE "
            + Database.STAGED_SUMMARY
            + " AS SELECT * FROM ("
            + query
            + ") AS summary");
    Layout layout = database.layoutOfStagedSummary();
    String token = emptySummary(name, layout);
    database.execute(
        "INSERT INTO " + database.qualified(name) + " SELECT * FROM " + Database.STAGED_SUMMARY);
    database.execute("DROP TABLE " + Database.STAGED_SUMMARY);
    return token;
  }

  private String emptySummary(String name, Layout layout) throws SQLException {
    Entry entry = owned.get(name);
    if (entry == null) {
      return database.create(name, layout);
    }
    Layout present = database.layoutOf(name);
    // ALTER can only add columns at the end.
    if (Collections.indexOfSubList(layout.names(), present.names()) != 0) {
      database.execute("DROP TABLE " + database.qualified(name));
      return database.create(name, layout);
    }
    empty(name);
    if (!present.equals(layout)) {
      database.reshape(name, entry.token(), present, layout);
    }
    return entry.token();
  }

  /** Not TRUNCATE, after which a reader with an older snapshot would see an empty table. */
  private long empty(String name) throws SQLException {
    return database.update("DELETE FROM " + database.qualified(name));
  }

  private void record(String name, String token, String query) throws SQLException {
    Entry entry = new Entry(token, query, feed.dataset(), feed.lakeLocation(), feed.mark());
    if (!entry.equals(owned.get(name))) {
      bookkeeping.put(name, entry);
      changed = true;
    }
  }
}
