package io.saring.schemas.expr;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.Vector;
import java.util.Arrays;

/** A movable view of one row of a text operand, so that loops allocate nothing for each row. */
final class Text {
  final byte[] data;
  int from;
  int to;

  private final int[] starts;
  private final int[] ends;
  private final int mask;

  Text(Vector operand) {
    BytesVector bytes = (BytesVector) operand;
    data = bytes.data();
    starts = bytes.starts();
    ends = bytes.ends();
    mask = Vectors.rowMask(bytes);
  }

  Text at(int row) {
    from = starts[row & mask];
    to = ends[row & mask];
    return this;
  }

  int bytes() {
    return to - from;
  }

  /** How many code points lie before a byte position. */
  int charactersBefore(int end) {
    int count = 0;
    for (int at = from; at < end; at++) {
      count += isContinuation(data[at]) ? 0 : 1;
    }
    return count;
  }

  /** The position so many code points on, or back if negative, stopping at the text's ends. */
  int move(int position, long characters) {
    int at = position;
    for (long left = characters; left > 0 && at < to; left--) {
      do {
        at++;
      } while (at < to && isContinuation(data[at]));
    }
    for (long left = characters; left < 0 && at > from; left++) {
      do {
        at--;
      } while (at > from && isContinuation(data[at]));
    }
    return at;
  }

  boolean has(Text part, int position) {
    int end = position + part.bytes();
    return position >= from
        && end <= to
        && Arrays.equals(data, position, end, part.data, part.from, part.to);
  }

  /** The first position of the part at or after {@code start}, or -1. */
  int find(Text part, int start) {
    if (part.bytes() == 0) {
      return start;
    }
    byte first = part.data[part.from];
    for (int at = start; at <= to - part.bytes(); at++) {
      if (data[at] == first && has(part, at)) {
        return at;
      }
    }
    return -1;
  }

  private static boolean isContinuation(byte b) {
    return (b & 0xC0) == 0x80;
  }
}
