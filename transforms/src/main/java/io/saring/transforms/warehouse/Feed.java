package io.saring.transforms.warehouse;

import io.saring.schemas.block.Block;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** One whole commit of a table, as the warehouse reads it. */
public interface Feed {
  String dataset();

  String lakeLocation();

  List<Field> columns();

  /** The names of the key columns; empty for a table without a key. */
  List<String> key();

  /** Where the ledger stands. */
  Mark mark();

  /** Whether the mark is a commit of this very ledger. */
  boolean knows(Mark held);

  /** What takes a copy from the mark that it holds to this commit. Null gives a reload. */
  Difference since(@Nullable Mark held) throws IOException;

  /** A commit, with what tells it from the commit of that number in another ledger. */
  record Mark(long commit, String run, long nextDelivery) {}

  /** Steps to apply, in the order of these methods. */
  interface Difference {
    /** Whether all rows go first. Always true when the columns or the key have changed. */
    boolean isReload();

    /** Without a key: the deliveries whose rows must go. */
    List<Long> withdrawn();

    /**
     * With a key: blocks of the key columns, in the order of {@link Feed#key}, to delete. A key may
     * repeat, or be absent from the table.
     */
    void removedKeys(IOConsumer<Block> keys) throws IOException;

    /** The rows to insert or, with a key, to upsert. Each key comes at most once. */
    void rows(RowSink sink) throws IOException;
  }

  interface RowSink {
    /** The block has {@link Feed#columns}. With a key, {@code delivery} means nothing. */
    void accept(Block block, int from, int to, long delivery) throws IOException;
  }
}
