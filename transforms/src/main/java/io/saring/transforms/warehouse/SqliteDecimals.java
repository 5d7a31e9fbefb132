package io.saring.transforms.warehouse;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sqlite.Collation;
import org.sqlite.Function;

/** Makes decimals compare and add up exactly in summaries, on this connection alone. */
final class SqliteDecimals {
  private SqliteDecimals() {}

  static void install(Database database, String table, List<Field> columns) throws SQLException {
    Connection connection = database.connection;
    Collation.create(connection, "decimal", new ByValue());
    Function.create(connection, "decimal_add", new SqliteArithmetic(BigDecimal::add), 2, 0);
    Function.create(connection, "decimal_sub", new SqliteArithmetic(BigDecimal::subtract), 2, 0);
    Function.create(connection, "decimal_mul", new SqliteArithmetic(BigDecimal::multiply), 2, 0);
    List<Kind> kinds = columns.stream().map(column -> column.type().kind()).toList();
    boolean decimals = kinds.contains(Kind.DECIMAL);
    // SQLite's own functions are faster, and right for whole numbers.
    if (decimals || kinds.contains(Kind.DOUBLE) || kinds.contains(Kind.FLOAT)) {
      Function.create(connection, "sum", new SqliteSum(decimals, false), 1, 0);
      Function.create(connection, "avg", new SqliteSum(decimals, true), 1, 0);
    }
    List<Field> texts = columns.stream().filter(SqliteDecimals::isDecimalText).toList();
    if (!texts.isEmpty()) {
      shadow(database, table, texts);
    }
  }

  private static boolean isDecimalText(Field column) {
    return column.type().kind() == Kind.DECIMAL
        && SqliteValues.columnType(column.type()).equals(SqliteValues.TEXT);
  }

  /** A collation in the table itself would make it unreadable to programs that lack it. */
  private static void shadow(Database database, String table, List<Field> texts)
      throws SQLException {
    Map<String, String> selected = new LinkedHashMap<>();
    database.layoutOf(table).names().forEach(name -> selected.put(name, Database.quote(name)));
    for (Field column : texts) {
      selected.put(
          column.name(),
          comparable(database, table, column) + " AS " + Database.quote(column.name()));
    }
    database.execute(
        "CREATE TEMPORARY VIEW "
            + Database.quote(table)
            + " AS SELECT "
            + String.join(", ", selected.values())
            + " FROM "
            + database.qualified(table));
  }

  /** A number if that is exact for every row, since a collation does not outlast a function. */
  private static String comparable(Database database, String table, Field column)
      throws SQLException {
    String name = Database.quote(column.name());
    boolean whole = column.type().scale() == 0;
    String digits = whole ? name : "rtrim(" + name + ", '0')";
    boolean tooLong =
        database.finds(
            "SELECT 1 FROM "
                + database.qualified(table)
                + " WHERE length(replace(ltrim("
                + digits
                + ", '-0'), '.', '')) > ? LIMIT 1",
            whole ? Type.MAX_LONG_DIGITS : SqliteValues.REAL_DIGITS);
    return tooLong
        ? name + " COLLATE decimal"
        : "CAST(" + name + " AS " + (whole ? SqliteValues.INTEGER : SqliteValues.REAL) + ")";
  }

  /** Numbers by their value, and then any other text. */
  private static final class ByValue extends Collation {
    private static final Comparator<String> ORDER =
        Comparator.comparing(SqliteNumbers::parse, Comparator.nullsLast(Comparator.naturalOrder()));

    @Override
    protected int xCompare(String left, String right) {
      int order = ORDER.compare(left, right);
      return order == 0 && SqliteNumbers.parse(left) == null ? left.compareTo(right) : order;
    }
  }
}
