package io.saring.pipeline.ops.export;

import io.saring.schemas.block.Block;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes a line for each row: CSV as in RFC 4180, or JSON Lines. Blocks are spelled side by side.
 */
final class LineWriter implements RowWriter {
  /** More would only wait for the one thread that decodes and writes, and hold more blocks. */
  private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  private final Supplier<Lines> newLines;
  private final OutputStream out;
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final Deque<CompletableFuture<Lines>> underWay = new ArrayDeque<>();

  private LineWriter(List<Field> fields, Dialect dialect, List<String> glue, OutputStream out) {
    this.newLines = () -> new Lines(fields, dialect, glue);
    this.out = out;
  }

  static RowWriter csv(List<Field> fields, OutputStream out) throws IOException {
    List<String> glue = glue(fields, i -> i == 0 ? "" : ",", "\r\n");
    TextBuffer header = new TextBuffer();
    for (int i = 0; i < fields.size(); i++) {
      Dialect.CSV.putText(fields.get(i).name(), header);
      header.put(glue.get(i + 1));
    }
    header.drainTo(out);
    return new LineWriter(fields, Dialect.CSV, glue, out);
  }

  static RowWriter jsonl(List<Field> fields, OutputStream out) {
    IntFunction<String> key =
        i -> (i == 0 ? "{" : ",") + ValueText.jsonString(fields.get(i).name()) + ":";
    return new LineWriter(fields, Dialect.JSON, glue(fields, key, "}\n"), out);
  }

  private static List<String> glue(List<Field> fields, IntFunction<String> before, String end) {
    return Stream.concat(IntStream.range(0, fields.size()).mapToObj(before), Stream.of(end))
        .toList();
  }

  @Override
  public void write(Block block) throws IOException {
    Lines lines = underWay.size() > THREADS ? drainOldest() : newLines.get();
    underWay.add(CompletableFuture.supplyAsync(() -> lines.start(block), pool));
  }

  private Lines drainOldest() throws IOException {
    Lines lines = underWay.remove().join();
    lines.drainTo(out);
    return lines;
  }

  @Override
  public void finish() throws IOException {
    while (!underWay.isEmpty()) {
      drainOldest();
    }
    out.flush();
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
