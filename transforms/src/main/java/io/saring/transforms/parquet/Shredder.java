package io.saring.transforms.parquet;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.ListVector;
import io.saring.schemas.block.StructVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** Follows the selected rows down the schema, and has a column chunk written at each leaf. */
final class Shredder {
  private final FileSchema schema;
  private final ChunkWriter chunks;

  /** One for each step from the root, shared by all columns. */
  private final List<Entries> steps = new ArrayList<>();

  Shredder(FileSchema schema, ChunkWriter chunks) {
    this.schema = schema;
    this.chunks = chunks;
  }

  /** A row group being written, and the leaves that it still lacks. */
  private record Target(ParquetFileWriter file, Iterator<ColumnDescriptor> leaves) {}

  void write(Block block, int[] rows, int from, int to, ParquetFileWriter file) throws IOException {
    step(0).select(rows, from, to);
    writeMembers(schema.fields(), block.columns(), 0, new Target(file, schema.leaves().iterator()));
  }

  private void writeMembers(List<Field> fields, List<Vector> vectors, int depth, Target target)
      throws IOException {
    if (vectors.size() != fields.size()) {
      throw new IllegalArgumentException(
          "Found " + vectors.size() + " vectors for " + fields.size() + " fields.");
    }
    for (int i = 0; i < fields.size(); i++) {
      writeField(fields.get(i), vectors.get(i), depth, target);
    }
  }

  private void writeField(Field field, Vector vector, int depth, Target target) throws IOException {
    if (vector instanceof DictionaryVector dictionary) {
      step(depth + 1).lookUp(step(depth), dictionary.ids());
      writeField(field, dictionary.values(), depth + 1, target);
    } else if (field.nullable()) {
      boolean[] nulls = vector.nulls();
      if (nulls == null) {
        step(depth + 1).keepAll(step(depth));
      } else {
        step(depth + 1).dropNulls(step(depth), nulls);
      }
      writePresent(field, vector, depth + 1, target);
    } else {
      writePresent(field, vector, depth, target);
    }
  }

  private void writePresent(Field field, Vector vector, int depth, Target target)
      throws IOException {
    List<Field> children = field.type().fields();
    if (vector instanceof StructVector structs) {
      writeMembers(children, structs.members(), depth, target);
    } else if (vector instanceof ListVector lists) {
      step(depth + 1).expand(step(depth), lists);
      writeField(children.get(0), lists.elements(), depth + 1, target);
    } else {
      chunks.write(target.leaves().next(), vector, step(depth), target.file());
    }
  }

  private Entries step(int depth) {
    while (steps.size() <= depth) {
      steps.add(new Entries());
    }
    return steps.get(depth);
  }
}
