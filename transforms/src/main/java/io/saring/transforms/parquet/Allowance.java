package io.saring.transforms.parquet;

/** Counts what one decoder holds, so that no size in a file can exhaust the heap. */
final class Allowance {
  private static final long LIMIT = 256 << 20;

  private long rowGroup;
  private long block;

  /** What one of the library's readers holds for its page, counted at the most that it has been. */
  final class Share {
    private long counted;

    void atLeast(long bytes) throws BadParquetException {
      if (bytes > counted) {
        forRowGroup(bytes - counted);
        counted = bytes;
      }
    }
  }

  /** To be called before allocating what lives until the next row group. */
  void forRowGroup(long bytes) throws BadParquetException {
    rowGroup += bytes;
    check();
  }

  /** To be called before adding to the block. */
  void forBlock(long bytes) throws BadParquetException {
    block += bytes;
    check();
  }

  long blockBytes() {
    return block;
  }

  void startRowGroup() {
    rowGroup = 0;
  }

  void startBlock() {
    block = 0;
  }

  private void check() throws BadParquetException {
    if (rowGroup + block > LIMIT) {
      throw new BadParquetException(
          "the Parquet file is damaged, or one page of each column takes more than the limit of 256 MiB. Write it with smaller pages or row groups.");
    }
  }
}
