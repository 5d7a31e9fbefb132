package io.saring.pipeline.ops.export;

import io.saring.schemas.block.Block;
import java.io.IOException;

/** Writes blocks to a stream, which it never closes. */
interface RowWriter {
  void write(Block block) throws IOException;

  void finish() throws IOException;
}
