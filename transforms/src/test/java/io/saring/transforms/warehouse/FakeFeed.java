package io.saring.transforms.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** A ledger in memory. Rows are text with | between the values, and NULL for a null. */
final class FakeFeed implements Feed {
  String dataset = "orders";
  String lake = "/lake";

  /** Runs after the rows have gone to the sink, and before the transaction ends. */
  IOConsumer<Mark> afterRows = mark -> {};

  private final String run = UUID.randomUUID().toString();
  private final Map<Long, List<String>> deliveries = new TreeMap<>();
  private final List<Map<Long, List<String>>> commits = new ArrayList<>();
  private List<Field> columns;
  private List<String> key;
  private int shapedAt;
  private Block given;

  /** Columns are written "name type", and a ? at the end makes one optional. */
  FakeFeed(String columns, String... key) {
    reshape(columns, key);
  }

  FakeFeed(List<Field> columns, Block rows) {
    this.columns = columns;
    key = List.of();
    given = rows;
    commit();
  }

  /** Starts again with no rows. */
  FakeFeed reshape(String spelled, String... names) {
    columns = Stream.of(spelled.split(", ")).map(FakeFeed::field).toList();
    key = List.of(names);
    deliveries.clear();
    shapedAt = commits.size();
    return commit();
  }

  /** With a key, all rows are in delivery 0, which each call replaces. */
  FakeFeed hold(String... rows) {
    return deliver(0, rows);
  }

  FakeFeed deliver(long delivery, String... rows) {
    deliveries.put(delivery, List.of(rows));
    return commit();
  }

  FakeFeed withdraw(long delivery) {
    deliveries.remove(delivery);
    return commit();
  }

  private FakeFeed commit() {
    commits.add(new TreeMap<>(deliveries));
    return this;
  }

  private static Field field(String spelled) {
    int space = spelled.lastIndexOf(' ');
    Type type = TypeParser.parse(spelled.substring(space + 1).replace("?", ""));
    return new Field(spelled.substring(0, space), type, spelled.endsWith("?"), "");
  }

  @Override
  public String dataset() {
    return dataset;
  }

  @Override
  public String lakeLocation() {
    return lake;
  }

  @Override
  public List<Field> columns() {
    return columns;
  }

  @Override
  public List<String> key() {
    return key;
  }

  @Override
  public Mark mark() {
    return new Mark(commits.size() - 1, run, 0);
  }

  @Override
  public boolean knows(Mark held) {
    return held.run().equals(run);
  }

  @Override
  public Difference since(Mark held) {
    boolean reload = held == null || held.commit() < shapedAt;
    return new Changes(reload, reload ? Map.of() : commits.get((int) held.commit()));
  }

  private final class Changes implements Difference {
    private final boolean reload;
    private final Map<Long, List<String>> before;

    Changes(boolean reload, Map<Long, List<String>> before) {
      this.reload = reload;
      this.before = before;
    }

    @Override
    public boolean isReload() {
      return reload;
    }

    @Override
    public List<Long> withdrawn() {
      return before.keySet().stream().filter(id -> !deliveries.containsKey(id)).toList();
    }

    @Override
    public void removedKeys(IOConsumer<Block> keys) throws IOException {
      List<List<String>> kept = deliveries.get(0L).stream().map(this::keyOf).toList();
      Block gone =
          block(
              before.getOrDefault(0L, List.of()).stream()
                  .filter(row -> !kept.contains(keyOf(row)))
                  .toList());
      Block block = new Block(gone.size(), keyIndexes().map(gone::column).toList());
      keys.accept(block);
      keys.accept(block);
    }

    @Override
    public void rows(RowSink sink) throws IOException {
      if (given != null) {
        sink.accept(given, 0, given.size() / 2, 0);
        sink.accept(given, given.size() / 2, given.size(), 0);
      }
      for (Map.Entry<Long, List<String>> delivery : deliveries.entrySet()) {
        List<String> rows = new ArrayList<>(delivery.getValue());
        rows.removeAll(before.getOrDefault(delivery.getKey(), List.of()));
        sink.accept(block(rows), 0, rows.size(), delivery.getKey());
      }
      afterRows.accept(mark());
    }

    private List<String> keyOf(String row) {
      return keyIndexes().map(index -> cell(row, index)).toList();
    }
  }

  private Stream<Integer> keyIndexes() {
    return key.stream().map(columns.stream().map(Field::name).toList()::indexOf);
  }

  private static String cell(String row, int index) {
    return row.split("\\|", -1)[index];
  }

  private Block block(List<String> rows) {
    return new Block(
        rows.size(), IntStream.range(0, columns.size()).mapToObj(i -> vector(rows, i)).toList());
  }

  private Vector vector(List<String> rows, int index) {
    Type type = columns.get(index).type();
    VectorBuilder out = VectorBuilder.of(type, rows.size());
    TextParser parser = TextParser.of(type, Spelling.standard(null));
    for (String row : rows) {
      if (cell(row, index).equals("NULL")) {
        out.addNull();
      } else {
        assertThat(parser.parse(cell(row, index), out)).isNull();
      }
    }
    return out.build();
  }
}
