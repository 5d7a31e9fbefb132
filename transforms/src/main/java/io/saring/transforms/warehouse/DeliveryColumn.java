package io.saring.transforms.warehouse;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Passes rows on with their delivery as one more column. */
final class DeliveryColumn implements Feed.RowSink {
  private final Feed.RowSink next;
  private int[] zeros = {};

  DeliveryColumn(Feed.RowSink next) {
    this.next = next;
  }

  @Override
  public void accept(Block block, int from, int to, long delivery) throws IOException {
    // A block may come many times, a few rows at a time, so this must not cost its whole size.
    if (zeros.length < block.size()) {
      zeros = new int[block.size()];
    }
    List<Vector> columns = new ArrayList<>(block.columns());
    columns.add(
        new DictionaryVector(block.size(), zeros, new LongVector(1, new long[] {delivery}, null)));
    next.accept(new Block(block.size(), columns), from, to, delivery);
  }
}
