package io.saring.transforms.format.avro;

import io.saring.schemas.block.VectorBuilder;
import java.io.IOException;

/** Decodes one value, and appends it to a builder of its natural type. */
interface ValueReader {
  /** A value that does not fit is noted in the cursor, and appended as null. */
  void read(Cursor in, VectorBuilder out) throws IOException;
}
