package io.saring.schemas.block;

import java.util.Arrays;

public final class DoubleBuilder extends VectorBuilder {
  private double[] values;

  public DoubleBuilder(int capacity) {
    values = new double[capacity];
  }

  public void add(double value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, grown());
    }
    values[size++] = value;
  }

  @Override
  void addFiller() {
    add(0);
  }

  @Override
  void addValue(Vector source, int row) {
    add(((DoubleVector) source).values()[row]);
  }

  @Override
  public DoubleVector build() {
    return new DoubleVector(size, values, nullFlags());
  }
}
