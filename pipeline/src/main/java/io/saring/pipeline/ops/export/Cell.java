package io.saring.pipeline.ops.export;

/** Writes the rows of one vector. Its type is chosen once, when it is made. */
interface Cell {
  void write(int row);
}
