package io.saring.transforms.format;

import io.saring.schemas.check.Parsed;

/** A block of parsed records, and the way back to their source. Valid until the next block. */
public interface Records {
  Parsed parsed();

  /** The line, counted from 1, on which a row's record starts. */
  long line(int row);

  /** A row's record as it was written. */
  String text(int row);
}
