package io.saring.schemas.block;

import java.util.List;

/** Rows held as columns of equal size. */
public record Block(int size, List<Vector> columns) {
  public Vector column(int index) {
    return columns.get(index);
  }
}
