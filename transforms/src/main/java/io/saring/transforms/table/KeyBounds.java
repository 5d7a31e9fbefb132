package io.saring.transforms.table;

import com.google.common.primitives.Longs;
import io.saring.schemas.block.Words;
import io.saring.transforms.ledger.KeyRange;
import java.util.Arrays;

/** The least and the greatest of some encoded keys. */
final class KeyBounds {
  private final Bound least = new Bound(-1);
  private final Bound greatest = new Bound(1);

  void add(byte[] key, int length) {
    long head = Long.reverseBytes(Words.prefix(key, 0, Math.min(length, Long.BYTES)));
    least.offer(key, length, head);
    greatest.offer(key, length, head);
  }

  KeyRange range() {
    return KeyRange.of(least.key(), greatest.key());
  }

  /** Most keys differ in their first word, and a number has nothing else to compare or copy. */
  private static final class Bound {
    private final int direction;
    private byte[] longKey = new byte[0];
    private long head;
    private int length;

    Bound(int direction) {
      this.direction = direction;
    }

    void offer(byte[] key, int keyLength, long keyHead) {
      int order = length == 0 ? direction : Long.compareUnsigned(keyHead, head);
      if (order == 0 && keyLength > Long.BYTES && length > Long.BYTES) {
        order = Integer.signum(Arrays.compareUnsigned(key, 0, keyLength, longKey, 0, length));
      } else if (order == 0) {
        order = Integer.compare(keyLength, length);
      }
      if (order == direction) {
        head = keyHead;
        length = keyLength;
        if (length > Long.BYTES) {
          longKey = longKey.length < length ? new byte[length] : longKey;
          System.arraycopy(key, 0, longKey, 0, length);
        }
      }
    }

    byte[] key() {
      return Arrays.copyOf(length > Long.BYTES ? longKey : Longs.toByteArray(head), length);
    }
  }
}
