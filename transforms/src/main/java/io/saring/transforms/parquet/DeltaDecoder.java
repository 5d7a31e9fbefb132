package io.saring.transforms.parquet;

/** Reads DELTA_BINARY_PACKED. Sums wrap around, so the low half is right for 32-bit values too. */
final class DeltaDecoder {
  private static final int WORD_BITS = 56;

  private final PageBytes bytes;
  private final int miniblocks;
  private final int miniblockSize;
  private long unread;
  private boolean atFirst = true;
  private long last;
  private long minDelta;
  private int nextWidthAt;
  private int widthsLeft;
  private int width;
  private int leftInMiniblock;
  private long bit;
  private long endBit;

  DeltaDecoder(PageBytes bytes) throws BadParquetException {
    this.bytes = bytes;
    int blockSize = (int) bytes.readVarint();
    miniblocks = (int) bytes.readVarint();
    unread = bytes.readVarint();
    last = bytes.readZigzag();
    miniblockSize = miniblocks > 0 ? blockSize / miniblocks : 0;
    if (miniblockSize <= 0 || miniblockSize % Byte.SIZE != 0 || unread < 0) {
      throw BadParquetException.damaged("a page of deltas has impossible sizes");
    }
  }

  /** A decoder of the values that come next in the page, which moves on to what follows them. */
  static DeltaDecoder detach(PageBytes page) throws BadParquetException {
    DeltaDecoder detached = new DeltaDecoder(page.copy());
    DeltaDecoder skipper = new DeltaDecoder(page);
    for (long deltas = skipper.unread - 1; deltas > 0; deltas -= skipper.miniblockSize) {
      skipper.startMiniblock();
    }
    return detached;
  }

  void read(long[] out, int from, int count) throws BadParquetException {
    unread -= count;
    if (unread < 0) {
      throw BadParquetException.damaged("a page has too few deltas");
    }
    int at = from;
    if (atFirst && count > 0) {
      atFirst = false;
      out[at++] = last;
    }
    for (int to = from + count; at < to; ) {
      if (leftInMiniblock == 0) {
        startMiniblock();
      }
      int length = Math.min(leftInMiniblock, to - at);
      addUp(out, at, at + length);
      leftInMiniblock -= length;
      at += length;
    }
  }

  private void startMiniblock() throws BadParquetException {
    if (widthsLeft == 0) {
      minDelta = bytes.readZigzag();
      nextWidthAt = bytes.take(miniblocks);
      widthsLeft = miniblocks;
    }
    widthsLeft--;
    width = bytes.data[nextWidthAt++] & 0xFF;
    if (width > Long.SIZE) {
      throw BadParquetException.damaged("deltas are " + width + " bits wide");
    }
    // Some writers leave out the padding of the last miniblock.
    long length = Math.min((long) miniblockSize / Byte.SIZE * width, bytes.remaining());
    bit = (long) Byte.SIZE * bytes.take(length);
    endBit = bit + Byte.SIZE * length;
    leftInMiniblock = miniblockSize;
  }

  private void addUp(long[] out, int from, int to) throws BadParquetException {
    long next = bit;
    bit += (long) (to - from) * width;
    if (bit > endBit) {
      throw BadParquetException.damaged("a page ends inside its deltas");
    }
    byte[] data = bytes.data;
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    long value = last;
    for (int i = from; i < to; i++, next += width) {
      long bits = PageBytes.bitsAt(data, next);
      if (width > WORD_BITS) {
        bits |= PageBytes.bitsAt(data, next + WORD_BITS) << WORD_BITS;
      }
      value += minDelta + (bits & mask);
      out[i] = value;
    }
    last = value;
  }
}
