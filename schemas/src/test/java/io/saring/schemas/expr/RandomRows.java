package io.saring.schemas.expr;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Random columns that are rich in nulls, edge values and text beyond ASCII. */
final class RandomRows {
  /** A column, with its sort as operations.txt names it. */
  record Column(String name, char sort, String type, String[] values) {}

  static final int SIZE = 40;

  private final Random random;
  private final List<Column> columns = new ArrayList<>();

  RandomRows(Random random) {
    this.random = random;
    add("flag", 'b', "boolean", () -> pick("true|false"));
    add("small", 'k', "int", () -> "" + (random.nextInt(15) - 7));
    add("tiny", 'k', "long", () -> "" + random.nextInt(4));
    add("qty", 'i', "int", () -> edgeOr("0|1|-1|3|2147483647|-2147483648", decimal(4, 0)));
    add(
        "id",
        'i',
        "long",
        () -> edgeOr("0|-1|9223372036854775807|-9223372036854775808|4294967296", decimal(12, 0)));
    add(
        "price",
        'n',
        "decimal(9,2)",
        () -> edgeOr("0|1|0.5|-2.5|9999999.99|-9999999.99", decimal(5, 2)));
    add(
        "rate",
        'n',
        "decimal(16,5)",
        () -> edgeOr("0|1|-0.00001|0.05|99999999999.99999", decimal(9, 5)));
    add(
        "huge",
        'n',
        "decimal(24,3)",
        () -> random.nextInt(30) > 0 ? decimal(6, 3) : decimal(24, 3));
    add(
        "score",
        'd',
        "double",
        () -> edgeOr("0|-0.0|nan|inf|-inf|1e308|1e-300|2.5|-1|0.1|1e16", decimal(6, 2)));
    add("weight", 'f', "float", () -> edgeOr("0|nan|3e38|0.1|2.5", decimal(4, 1)));
    add("note", 's', "string", () -> text(7));
    add("code", 's', "string", () -> text(2));
    add(
        "born",
        'D',
        "date",
        () -> edgeOr("0001-01-01|9999-12-31|2024-02-29|2026-01-31|2021-01-03", day()));
    add("opens", 'T', "time", () -> edgeOr("00:00:00|23:59:59.999999", time()));
    add(
        "seen",
        't',
        "timestamp",
        () ->
            edgeOr(
                "1969-12-31 23:59:59.9995|2026-01-01 00:00:00|9999-12-31 23:59:59",
                day() + " " + time()));
    add(
        "paid",
        'z',
        "timestamptz",
        () ->
            edgeOr(
                "2026-03-08 06:59:59Z|2026-03-07 07:30:00Z|2026-11-01 06:30:00Z|2026-10-31 05:30:00Z|2026-10-01 05:30:00Z|2026-11-02 06:30:00Z|2026-03-09 06:30:00Z|2026-01-01 03:00:00Z",
                day() + " " + time() + "Z"));
  }

  List<Column> columns() {
    return columns;
  }

  private void add(String name, char sort, String type, Supplier<String> value) {
    boolean hasNulls = random.nextInt(4) > 0;
    String[] values = new String[SIZE];
    Arrays.setAll(values, row -> hasNulls && random.nextInt(8) == 0 ? null : value.get());
    columns.add(new Column(name, sort, type, values));
  }

  private String pick(String choices) {
    List<String> all = Splitter.on('|').splitToList(choices);
    return all.get(random.nextInt(all.size()));
  }

  private String edgeOr(String edges, String ordinary) {
    return random.nextInt(3) == 0 ? pick(edges) : ordinary;
  }

  private String decimal(int digits, int scale) {
    BigInteger size = new BigInteger(100, random).mod(BigInteger.TEN.pow(digits));
    return new BigDecimal(random.nextBoolean() ? size : size.negate(), scale).toPlainString();
  }

  private String text(int longest) {
    return Stream.generate(() -> pick("a|a|a|b|b|A|B| |%|_|é|É|ß|İ|Σ|数|😀|\u00a0"))
        .limit(random.nextInt(longest + 1))
        .collect(joining());
  }

  private String day() {
    return LocalDate.ofEpochDay(random.nextInt(26_000) - 3_000).toString();
  }

  private String time() {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(
        LocalTime.ofNanoOfDay(1000 * random.nextLong(86_400_000_000L)));
  }
}
