package io.saring.transforms.parquet;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.ListVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.StructVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.WideVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Turns vectors back into {@link RandomColumns} values. */
public final class VectorValues {
  private VectorValues() {}

  /** All that is left of the decoder's selected columns. */
  public static List<Object> rows(ParquetDecoder decoder) throws IOException {
    List<Block> blocks = new ArrayList<>();
    for (Block block = decoder.next(); block != null; block = decoder.next()) {
      blocks.add(block);
    }
    return blocks.stream().flatMap(block -> rows(block).stream()).toList();
  }

  public static List<Object> rows(Block block) {
    Vector rows = new StructVector(block.size(), block.columns(), null);
    return IntStream.range(0, block.size()).mapToObj(row -> value(rows, row)).toList();
  }

  private static Object value(Vector vector, int row) {
    if (vector instanceof DictionaryVector dictionary) {
      return value(dictionary.values(), dictionary.ids()[row]);
    } else if (vector.isNull(row)) {
      return null;
    } else if (vector instanceof LongVector longs) {
      return longs.values()[row];
    } else if (vector instanceof DoubleVector doubles) {
      return doubles.values()[row];
    } else if (vector instanceof WideVector wide) {
      return wide.values()[row];
    } else if (vector instanceof BytesVector bytes) {
      return HexFormat.of().formatHex(bytes.bytes(row));
    } else if (vector instanceof ListVector lists) {
      return IntStream.range(lists.starts()[row], lists.ends()[row])
          .mapToObj(element -> value(lists.elements(), element))
          .toList();
    }
    return ((StructVector) vector).members().stream().map(member -> value(member, row)).toList();
  }
}
