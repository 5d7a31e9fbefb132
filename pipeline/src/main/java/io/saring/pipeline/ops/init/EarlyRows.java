package io.saring.pipeline.ops.init;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.CharMatcher;
import io.saring.schemas.check.Parsed;
import io.saring.schemas.contract.Origin;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Limits;
import io.saring.transforms.format.RecordReader;
import io.saring.transforms.format.Records;
import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first records of a CSV file, as one separator cuts them. */
record EarlyRows(char separator, List<Row> rows) {
  /** As far down as a run looks for the header. */
  private static final int COUNT = 100;

  private static final Span START = new Span(0, 1 << 20, 1);

  /** In the order that settles a tie: commas also stand in text and in numbers. */
  private static final String SEPARATORS = "\t;|,";

  /** A record's cells, without the spaces around them. */
  record Row(long line, List<String> cells) {
    int width() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    String cell(int index) {
      return index < cells.size() ? cells.get(index) : "";
    }
  }

  /** The rows under the separator that cuts them most evenly. */
  static EarlyRows of(Sample sample) {
    List<EarlyRows> tried = new ArrayList<>();
    EarlyRows best = null;
    for (int i = 0; i < SEPARATORS.length(); i++) {
      EarlyRows early = read(sample, SEPARATORS.charAt(i));
      tried.add(early);
      if (early.evenness() > (best == null ? 0 : best.evenness())) {
        best = early;
      }
    }
    if (best != null) {
      return best;
    }
    // One column: its separator must be one that cuts nothing, and a comma if that will do.
    for (EarlyRows early : tried) {
      if (best == null || early.wholeRows() >= best.wholeRows()) {
        best = early;
      }
    }
    return Objects.requireNonNull(best);
  }

  /** The commonest number of cells above one, or 1 if the separator makes no table. */
  int width() {
    return evenness() == 0 ? 1 : commonest().getKey();
  }

  private long wholeRows() {
    return rows.stream().filter(row -> row.width() == 1).count();
  }

  private long evenness() {
    List<Row> table = rows.stream().dropWhile(row -> row.width() == 1).toList();
    long cut = rows.size() - wholeRows();
    boolean hasTitles = table.size() < rows.size();
    if (2 * cut <= table.size() - (hasTitles ? 0 : 1) || cut == 0) {
      return 0;
    }
    // Below a lone name, "1,5" is a number and "Bandung, Jabar" a place, unless a header follows.
    if (hasTitles
        && separator == ','
        && table.get(0).width() == 2
        && rows.size() - table.size() == 1
        && !CsvHeader.standsOut(table)) {
      return 0;
    }
    return commonest().getValue();
  }

  private Map.Entry<Integer, Long> commonest() {
    return rows.stream()
        .filter(row -> row.width() > 1)
        .collect(groupingBy(Row::width, TreeMap::new, counting()))
        .descendingMap()
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .orElseThrow();
  }

  private static EarlyRows read(Sample sample, char separator) {
    List<Row> rows = new ArrayList<>();
    CharMatcher marks = CharMatcher.is(separator);
    try (RecordReader reader = open(sample, separator, mostCells(sample, separator))) {
      Records block = reader.next();
      if (block != null) {
        Parsed parsed = block.parsed();
        early(parsed).forEach(row -> rows.add(row(block, parsed, row, marks)));
      }
    } catch (UnreadableException e) {
      // Perhaps only under this separator. If not, the full reading will say so.
    }
    return new EarlyRows(separator, rows);
  }

  /** No fewer than the cells of any early record, and exactly 1 if the separator cuts none. */
  private static int mostCells(Sample sample, char separator) throws UnreadableException {
    try (RecordReader reader = open(sample, separator, 1)) {
      Records block = reader.next();
      if (block == null) {
        return 1;
      }
      Parsed parsed = block.parsed();
      CharMatcher marks = CharMatcher.is(separator);
      int most = early(parsed).map(row -> width(block, parsed, row, marks)).max().orElse(1);
      return Math.min(most, Limits.CSV_CELLS);
    }
  }

  private static Row row(Records block, Parsed parsed, int row, CharMatcher marks) {
    return new Row(
        block.line(row),
        cells(parsed, row)
            .limit(width(block, parsed, row, marks))
            .map(CharMatcher.whitespace()::trimFrom)
            .toList());
  }

  /** Empty cells at the end look like absent ones, so the separators outside cells are counted. */
  private static int width(Records block, Parsed parsed, int row, CharMatcher marks) {
    return 1 + marks.countIn(block.text(row)) - cells(parsed, row).mapToInt(marks::countIn).sum();
  }

  private static Stream<String> cells(Parsed parsed, int row) {
    return parsed.block().columns().stream()
        .map(column -> Objects.toString(ValueText.of(Type.STRING, column, row), ""));
  }

  private static IntStream early(Parsed parsed) {
    return IntStream.range(0, Math.min(COUNT, parsed.block().size()))
        .filter(row -> !parsed.malformed().has(row));
  }

  private static RecordReader open(Sample sample, char separator, int width)
      throws UnreadableException {
    return sample.open(
        CsvDrafter.options(sample, separator, false, true),
        IntStream.rangeClosed(1, width).mapToObj(Origin::at).toList(),
        Type.STRING,
        START);
  }
}
