package io.saring.transforms.warehouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.parquet.RandomColumns;
import io.saring.transforms.parquet.RandomVectors;
import io.saring.transforms.warehouse.Warehouse.Result;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;

/** What both databases do alike. */
abstract class WarehouseSuite {
  static final String DAILY =
      "SELECT day, count(*) AS n, sum(total) AS total FROM orders GROUP BY day";

  final Map<String, String> summaries = new LinkedHashMap<>();
  final FakeFeed orders =
      new FakeFeed("id long, day date, total long", "id")
          .hold("1|2026-01-05|10", "2|2026-01-05|20", "3|2026-01-06|5");
  String url;
  String table = "orders";

  /** Text that changes whenever a transaction writes to the warehouse. */
  abstract String writeCounter() throws Exception;

  abstract List<String> indexes() throws SQLException;

  Result sync(Feed feed) throws IOException {
    return Warehouse.sync(
        new WarehouseSettings(url, Postgres.USER, Postgres.PASSWORD, table, summaries), feed);
  }

  AbstractThrowableAssert<?, ?> assertFails(Feed feed) {
    return assertThatThrownBy(() -> sync(feed))
        .isInstanceOf(IOException.class)
        .hasMessageStartingWith("The warehouse " + url.split("\\?", 2)[0] + " was not updated")
        .hasMessageEndingWith("the next run catches the warehouse up.")
        .hasMessageNotContaining(Postgres.PASSWORD);
  }

  Connection connect() throws SQLException {
    return Postgres.connect(url);
  }

  void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  List<String> rows(String sql) throws SQLException {
    try (Connection connection = connect()) {
      return rows(connection, sql);
    }
  }

  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (found.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          cells.add(found.getString(i));
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    }
  }

  @Test
  void upsertsAndDeletesByKeyAndRecomputesTheSummariesInOrder() throws Exception {
    summaries.put("daily", DAILY + "; -- by day");
    summaries.put(
        "best", "WITH d AS (SELECT * FROM daily) SELECT max(total) AS total, ';?' AS t FROM d");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 3, 0, true));
    assertThat(rows("SELECT * FROM daily"))
        .containsExactlyInAnyOrder("2026-01-05|2|30", "2026-01-06|1|5");

    orders.hold("1|2026-01-05|10", "3|2026-01-05|7", "4|2026-01-07|99");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 2, 1, false));
    assertThat(rows("SELECT * FROM orders ORDER BY id"))
        .containsExactly("1|2026-01-05|10", "3|2026-01-05|7", "4|2026-01-07|99");
    assertThat(rows("SELECT * FROM best")).containsExactly("99|;?");
    assertThatThrownBy(() -> execute("INSERT INTO orders VALUES (1, '2026-01-01', 1)"))
        .hasMessageMatching("(?is).*unique.*");
    assertThatThrownBy(() -> execute("INSERT INTO orders VALUES (9, NULL, 1)"))
        .hasMessageMatching("(?is).*not.null.*");
  }

  @Test
  void takesAKeyOfSeveralColumnsInAnyOrderAndNothingElse() throws Exception {
    FakeFeed pairs = new FakeFeed("a decimal(20,2), b string", "b", "a").hold("1|x", "1|y", "2|x");
    sync(pairs);
    assertThat(sync(pairs.hold("1|y", "2|x", "2|y"))).isEqualTo(new Result("orders", 1, 1, false));
    assertThat(rows("SELECT * FROM orders"))
        .containsExactlyInAnyOrder("1.00|y", "2.00|x", "2.00|y");
  }

  @Test
  void withoutAKeyWithdrawsWholeDeliveries() throws Exception {
    FakeFeed log = new FakeFeed("v string?").deliver(1, "a", "a").deliver(2, "NULL");
    sync(log);
    assertThat(sync(log.withdraw(1).deliver(3, "b"))).isEqualTo(new Result("orders", 1, 2, false));
    assertThat(rows("SELECT * FROM orders ORDER BY _delivery")).containsExactly("null|2", "b|3");
    assertFails(log.reshape("_delivery long")).hasMessageContaining("Rename one in the contract");
  }

  @Test
  void writesNothingWhenNothingIsNew() throws Exception {
    summaries.put("daily", DAILY);
    sync(orders);
    String before = writeCounter();
    assertThat(sync(orders)).isEqualTo(new Result("orders", 0, 0, false));
    assertThat(writeCounter()).isEqualTo(before);
    sync(orders.hold());
    assertThat(writeCounter()).isNotEqualTo(before);
  }

  @Test
  void followsChangedSummariesAndLeavesARemovedOneAlone() throws Exception {
    sync(orders);
    summaries.put("first", "SELECT min(id) AS v FROM orders");
    summaries.put("second", "SELECT v + 1 AS v FROM first");
    sync(orders);
    summaries.put("first", "SELECT 'x' AS other, max(id) AS v FROM orders");
    sync(orders);
    assertThat(rows("SELECT * FROM first, second")).containsExactly("x|3|4");

    String removed = summaries.remove("second");
    sync(orders.hold("7|2026-01-05|1"));
    assertThat(rows("SELECT * FROM first, second")).containsExactly("x|7|4");
    summaries.put("second", removed);
    sync(orders);
    assertThat(rows("SELECT * FROM second")).containsExactly("8");
    execute("DROP TABLE second");
    sync(orders);
    assertThat(rows("SELECT * FROM second")).containsExactly("8");
  }

  @Test
  void keepsViewsAndIndexesWhileColumnsAndTheKeyChange() throws Exception {
    summaries.put("counted", "SELECT count(*) AS n FROM orders");
    FakeFeed feed =
        new FakeFeed("id int, name string, old long, d decimal(5,2)", "id").hold("1|a|1|1");
    sync(feed);
    execute(
        "CREATE VIEW names AS SELECT name, n FROM orders, counted",
        "CREATE INDEX user_name ON orders (name)",
        "CREATE INDEX user_old ON orders (old)",
        "CREATE INDEX user_n ON counted (n)");

    summaries.put("counted", "SELECT count(*) AS n, max(id) AS last FROM orders");
    feed.reshape("id long, added date, name string?, d decimal(30,3)", "id", "added")
        .hold("9000000000|2026-01-01|NULL|1.125", "9000000000|2026-01-02|b|2");
    assertThat(sync(feed)).isEqualTo(new Result("orders", 2, 1, true));
    assertThat(rows("SELECT id, d FROM orders ORDER BY added"))
        .containsExactly("9000000000|1.125", "9000000000|2.000");
    assertThat(rows("SELECT * FROM names")).containsExactlyInAnyOrder("null|2", "b|2");
    assertThat(indexes()).containsExactlyInAnyOrder("user_name", "user_n");
    assertThat(sync(feed).reloaded()).isFalse();

    sync(feed.reshape("id string, name string?").deliver(4, "k|c", "k|c"));
    assertThat(rows("SELECT * FROM orders")).containsExactly("k|c|4", "k|c|4");
    sync(feed.reshape("id string, name string?", "id").hold("k|d"));
    sync(feed.hold("k|e"));
    assertThat(rows("SELECT * FROM orders")).containsExactly("k|e");
  }

  @Test
  void reloadsWhatIsGoneOrUnknown() throws Exception {
    sync(orders);
    execute("DROP TABLE orders");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 3, 0, true));
    execute("DROP TABLE orders", "DROP TABLE _saring");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 3, 0, true));
    execute("ALTER TABLE orders DROP COLUMN total");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 3, 3, true));

    sync(new FakeFeed("id long, day date, total long", "id").hold("8|2026-02-01|1"));
    assertThat(rows("SELECT * FROM orders")).containsExactly("8|2026-02-01|1");
  }

  @Test
  void refusesTablesThatItDidNotCreate() throws Exception {
    execute("CREATE VIEW daily AS SELECT 42 AS mine");
    summaries.put("daily", DAILY);
    assertFails(orders).hasMessageContainingAll("\"daily\" exists", "warehouse.summaries");
    summaries.clear();

    sync(orders);
    execute(
        "DROP TABLE orders",
        "CREATE TABLE orders (id bigint PRIMARY KEY, day date, total bigint)",
        "INSERT INTO orders (id) VALUES (42)");
    assertFails(orders).hasMessageContainingAll("\"orders\" exists", "warehouse.table");
    assertThat(rows("SELECT id, mine FROM orders, daily")).containsExactly("42|42");
  }

  @Test
  void refusesTablesOfAnotherDatasetOrLakeButFollowsALakeThatMoved() throws Exception {
    summaries.put("daily", DAILY);
    sync(orders);
    FakeFeed other = new FakeFeed("id long", "id");
    other.lake = "/elsewhere";
    assertFails(other).hasMessageContaining("another lake, at /lake");
    other.dataset = "returns";
    table = "returns";
    assertFails(other).hasMessageContaining("\"daily\" belongs to the dataset \"orders\"");

    table = "orders";
    orders.lake = "/moved";
    assertThat(sync(orders)).isEqualTo(new Result("orders", 0, 0, false));
    assertThat(rows("SELECT DISTINCT lake FROM _saring")).containsExactly("/moved");
  }

  @Test
  void aFailureChangesNothingAndTheNextRunCatchesUp() throws Exception {
    sync(orders);
    orders.hold("5|2026-01-09|1");
    summaries.put("bad", "SELECT missing FROM orders");
    assertFails(orders).hasMessageContainingAll("summary \"bad\"", "missing");
    summaries.put("bad", "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone");
    assertFails(orders).hasMessageContaining("summary \"bad\"");
    summaries.clear();
    orders.afterRows =
        mark -> {
          throw new IOException("the lake is unreadable");
        };
    assertFails(orders).hasMessageContaining("the lake is unreadable");
    assertThat(rows("SELECT id FROM orders ORDER BY id")).containsExactly("1", "2", "3");

    orders.afterRows = mark -> {};
    assertThat(sync(orders)).isEqualTo(new Result("orders", 1, 3, false));
  }

  @Test
  void aReaderKeepsItsSnapshotThroughAReload() throws Exception {
    summaries.put("daily", DAILY);
    sync(orders);
    try (Connection reader = connect()) {
      reader.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      reader.setAutoCommit(false);
      assertThat(rows(reader, "SELECT count(*) FROM _saring")).containsExactly("2");
      sync(orders.reshape("id long, day date, total long", "id").hold("9|2026-01-09|1"));
      String totals = "SELECT (SELECT sum(total) FROM orders), (SELECT sum(total) FROM daily)";
      assertThat(rows(reader, totals)).containsExactly("35|35");
      assertThat(rows(totals)).containsExactly("1|1");
    }
  }

  @Test
  void syncsAtOnceDoNotDoubleRows() throws Exception {
    FakeFeed log = new FakeFeed("v long");
    summaries.put("counted", "SELECT count(*) AS n FROM orders");
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (int delivery = 1; delivery <= 3; delivery++) {
        log.deliver(delivery, "1", "2");
        Callable<Result> sync = () -> sync(log);
        long written = 0;
        for (Future<Result> result : threads.invokeAll(Collections.nCopies(4, sync))) {
          written += result.get().rowsWritten();
        }
        assertThat(written).isEqualTo(2);
      }
    } finally {
      threads.shutdown();
    }
    assertThat(rows("SELECT count(*), max(n) FROM orders, counted")).containsExactly("6|6");
  }

  @Test
  void anOlderCommitDoesNotUndoANewerOne() throws Exception {
    sync(orders);
    execute("UPDATE _saring SET commit_number = 99", "DELETE FROM orders WHERE id > 1");
    assertThat(sync(orders)).isEqualTo(new Result("orders", 0, 0, false));
    assertThat(rows("SELECT id, commit_number FROM orders, _saring")).containsExactly("1|99");
  }

  @Test
  void quotesNamesAndBindsValues() throws Exception {
    table = "Pesanan \"x\"; --?";
    summaries.put("select", "SELECT \"it's?\" AS \"a b\" FROM \"Pesanan \"\"x\"\"; --?\"");
    FakeFeed feed = new FakeFeed("order string, it's? string", "order").hold("');--|a", "b|b");
    sync(feed);
    sync(feed.hold("b|'); DROP TABLE x; \\N\t\n"));
    assertThat(rows("SELECT \"a b\" FROM \"select\"")).containsExactly("'); DROP TABLE x; \\N\t\n");
  }

  @Test
  void sumsAndComparesDecimalsExactlyInSummaries() throws Exception {
    FakeFeed feed =
        new FakeFeed("short decimal(12,2), roomy decimal(18,2), wide decimal(38,10), f double")
            .deliver(
                1,
                "0.10|9.10|9|1.5",
                "0.20|100.20|-12345678901234567890.0123456789|NaN",
                "0.40|20|100|1");
    summaries.put(
        "s",
        """
        SELECT sum(short) AS a, sum(roomy) AS b, sum(wide) AS c, max(roomy) AS d, max(wide) AS e,
          count(*) FILTER (WHERE wide > 10) AS g, count(*) FILTER (WHERE coalesce(roomy, 0) > 10) AS h,
          sum(short) FILTER (WHERE short < 0.4) AS i
        FROM orders HAVING sum(short) = 0.7 AND sum(roomy) < 1000
        """);
    summaries.put(
        "odd",
        "SELECT sum(f) AS s, avg(f) AS a, sum(short) FILTER (WHERE f < 0) AS none FROM orders");
    summaries.put(
        "running", "SELECT sum(short) OVER (ORDER BY short ROWS 1 PRECEDING) AS s FROM orders");
    sync(feed);
    assertThat(numbers("SELECT * FROM s"))
        .containsExactly("0.7|129.3|-12345678901234567781.0123456789|100.2|100|1|2|0.3");
    assertThat(rows("SELECT * FROM odd")).containsExactly("NaN|NaN|null");
    assertThat(numbers("SELECT * FROM running WHERE s IN (0.1, 0.3, 0.6) ORDER BY s"))
        .containsExactly("0.1", "0.3", "0.6");
    sync(feed.withdraw(1));
    assertThat(rows("SELECT * FROM odd")).containsExactly("null|null|null");
  }

  List<String> numbers(String sql) throws SQLException {
    return rows(sql).stream()
        .map(row -> Stream.of(row.split("\\|")).map(WarehouseSuite::shortest).collect(joining("|")))
        .toList();
  }

  private static String shortest(String number) {
    return new BigDecimal(number).stripTrailingZeros().toPlainString();
  }

  @Test
  void everyTypeReadsBackAsItWasWritten() throws Exception {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      RandomColumns generator = new RandomColumns(random);
      List<Field> fields = generator.fields(20, seed % 4 == 0 ? 2 : 0);
      Block block =
          new RandomVectors(random).block(fields, generator.rows(fields, seed == 1 ? 3000 : 60));
      table = "t" + seed;
      sync(new FakeFeed(fields, block));
      try (Connection connection = connect();
          Statement statement = connection.createStatement();
          ResultSet found =
              statement.executeQuery("SELECT * FROM " + table + " ORDER BY " + rowOrder())) {
        for (int row = 0; row < block.size(); row++) {
          assertThat(found.next()).isTrue();
          for (int i = 0; i < fields.size(); i++) {
            Type type = fields.get(i).type();
            assertThat(found.getObject(i + 1) == null ? null : read(type, found, i + 1))
                .as("seed %d, row %d, %s", seed, row, type)
                .isEqualTo(expected(ValueText.of(type, block.column(i), row), type));
          }
        }
        assertThat(found.next()).isFalse();
      }
    }
  }

  /** What sorts the rows of a fresh table in the order of their arrival. */
  abstract String rowOrder();

  String expected(String text, Type type) {
    return text;
  }

  /** A value that is not null, as {@link ValueText} spells it. */
  String read(Type type, ResultSet row, int column) throws SQLException {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.toString(row.getBoolean(column));
      case BYTES -> Base64.getEncoder().encodeToString(row.getBytes(column));
      case FLOAT, DOUBLE -> {
        double value =
            row.getObject(column) instanceof Number number
                ? number.doubleValue()
                : Double.parseDouble(row.getString(column));
        yield ValueText.of(type, new DoubleVector(1, new double[] {value}, null), 0);
      }
      default -> row.getString(column);
    };
  }
}
