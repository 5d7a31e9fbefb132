package io.saring.transforms.parquet;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import io.saring.schemas.type.Type;

/** The type that a leaf's values have, and the way to it from their stored form. */
record Meaning(Type type, Conversion conversion) {
  interface Conversion {
    /**
     * Takes numbers as a {@link LongVector} of their bits, which it may overwrite, and all else as
     * a {@link BytesVector}. A value with a fault is replaced by one that is harmless.
     */
    Vector apply(Vector stored, Faults faults);
  }

  static Meaning asStored(Type type) {
    return new Meaning(type, (stored, faults) -> stored);
  }
}
