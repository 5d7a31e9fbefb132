package io.saring.transforms.format.parquet;

import static java.util.Objects.requireNonNull;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.StructVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.UnreadableException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whole rows as JSON. The columns outside the contract are decoded only if a row is asked for. */
final class RowText implements AutoCloseable {
  private final ParquetFile source;
  private final List<Field> selected;
  private final long[] groupStarts;
  private @Nullable ParquetFile allColumns;
  private Block whole = new Block(0, List.of());
  private long wholeStart;
  private long unreadableGroup = -1;

  RowText(ParquetFile source, int[] columns) {
    this.source = source;
    selected = IntStream.of(columns).mapToObj(source.fields()::get).toList();
    groupStarts = source.rowGroupStarts();
  }

  /** A row of a block of the selected columns, which starts at this row of the file. */
  String of(Block block, long blockStart, int row) {
    return selected.size() < source.fields().size() && moveTo(blockStart + row)
        ? json(source.fields(), whole, (int) (blockStart + row - wholeStart))
        : json(selected, block, row);
  }

  private static String json(List<Field> fields, Block block, int row) {
    Vector rows = new StructVector(block.size(), block.columns(), null);
    return ValueText.json(Type.struct(fields), rows, row);
  }

  /** Rising order is cheapest. */
  private boolean moveTo(long row) {
    int found = Arrays.binarySearch(groupStarts, row);
    long groupStart = groupStarts[found >= 0 ? found : -found - 2];
    if (groupStart == unreadableGroup) {
      return false;
    }
    try {
      if (allColumns == null) {
        allColumns = source.reopen();
      }
      if (row < wholeStart || groupStart >= allColumns.position()) {
        allColumns.range(groupStart, Long.MAX_VALUE);
      }
      while (row >= allColumns.position()) {
        wholeStart = allColumns.position();
        whole = requireNonNull(allColumns.next()).block();
      }
      return true;
    } catch (UnreadableException e) {
      // A column that the contract does not read must not hold the file only when a row is bad.
      unreadableGroup = groupStart;
      wholeStart = Long.MAX_VALUE;
      return false;
    }
  }

  @Override
  public void close() {
    if (allColumns != null) {
      allColumns.close();
    }
  }
}
