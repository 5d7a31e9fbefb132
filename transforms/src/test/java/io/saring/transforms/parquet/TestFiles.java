package io.saring.transforms.parquet;

import io.saring.schemas.type.Field;
import io.saring.transforms.store.LocalStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Encodes {@link RandomColumns} values. */
final class TestFiles {
  private TestFiles() {}

  static byte[] encode(List<Field> fields, List<List<Object>> rowGroups, Random layout) {
    try (ParquetEncoder encoder = new ParquetEncoder(fields)) {
      ParquetBuffer file = encoder.newFile();
      rowGroups.forEach(rows -> append(file, fields, rows, layout));
      return file.finish();
    }
  }

  static void append(ParquetBuffer file, List<Field> fields, List<Object> rows, Random layout) {
    RandomVectors.Selection selection = new RandomVectors(layout).scatter(fields, rows);
    file.append(selection.block(), selection.rows(), selection.from(), selection.to());
  }

  static ParquetDecoder open(Path file) throws IOException {
    return ParquetDecoder.open(new LocalStore(file.getParent()), file.getFileName().toString());
  }

  /** Rows of one column. */
  static List<Object> column(int count, IntFunction<Object> value) {
    return IntStream.range(0, count).<Object>mapToObj(i -> Arrays.asList(value.apply(i))).toList();
  }
}
