package io.saring.transforms.format.avro;

import io.saring.schemas.block.BytesBuilder;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.VectorBuilder;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;

/**
 * Reads a field of plain or nullable strings, but only notes where they lie. Interning them later,
 * in a loop of their own, lets the processor wait for several cache misses at once.
 */
final class PendingText implements ValueReader {
  static final int CAPACITY = 512;

  private static final int NULL = -1;

  private final int branches;
  private final int nullBranch;
  private final int[] starts = new int[CAPACITY];
  private final int[] ends = new int[CAPACITY];
  private int count;

  PendingText(Schema schema) {
    branches = schema.isUnion() ? schema.getTypes().size() : 0;
    nullBranch = schema.isUnion() && schema.isNullable() ? schema.getIndexNamed("null") : -1;
  }

  static boolean suits(Schema schema) {
    List<Schema> branches = NaturalTypes.branches(schema);
    return branches.size() == 1
        && NaturalTypes.isScalar(branches.get(0))
        && Scalar.of(branches.get(0)) == Scalar.STRING;
  }

  @Override
  public void read(Cursor in, VectorBuilder unused) throws IOException {
    if (branches > 0 && in.readIndex(branches) == nullBranch) {
      starts[count++] = NULL;
      return;
    }
    int length = in.readLength();
    ScalarReaders.checkLength(length);
    int start = in.take(length);
    starts[count] = start;
    ends[count++] = start + length;
  }

  /** Appends the strings noted so far, which must all lie in these bytes. */
  void flush(byte[] bytes, BytesBuilder out, Faults unfit) {
    for (int i = 0; i < count; i++) {
      if (starts[i] == NULL) {
        out.addNull();
      } else if (!out.addText(bytes, starts[i], ends[i])) {
        unfit.add(out.size(), ScalarReaders.notText(bytes, starts[i], ends[i]));
        out.addNull();
      }
    }
    count = 0;
  }
}
