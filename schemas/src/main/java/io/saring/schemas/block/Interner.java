package io.saring.schemas.block;

import java.util.Arrays;

/** Numbers distinct byte strings from 0, in the order in which they are first added. */
public final class Interner {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final int KEY_WORDS = 3;

  /** An id plus one, or 0 for a free slot. */
  private int[] slots = new int[64];

  /** Per id: its first eight bytes, its last eight, and its start and length. */
  private long[] keys = new long[16 * KEY_WORDS];

  private byte[] data = new byte[256];
  private int dataSize;
  private int size;

  public int size() {
    return size;
  }

  /** The id of the bytes. They are new if it equals what {@link #size} was before. */
  public int intern(byte[] bytes, int from, int to) {
    int length = to - from;
    long head = Words.prefix(bytes, from, Math.min(length, 8));
    long tail = length > 8 ? Words.get(bytes, to - 8) : 0;
    int mask = slots.length - 1;
    int slot = hash(bytes, from, length, head, tail) & mask;
    for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
      int key = (entry - 1) * KEY_WORDS;
      long place = keys[key + 2];
      if (((keys[key] ^ head) | (keys[key + 1] ^ tail) | ((int) place ^ length)) == 0
          && sameMiddle(bytes, from, (int) (place >>> 32), length)) {
        return entry - 1;
      }
      slot = (slot + 1) & mask;
    }
    slots[slot] = size + 1;
    return append(bytes, from, length, head, tail);
  }

  /** The strings by id. Later additions do not disturb the vector. */
  public BytesVector values() {
    // One spare row lets a builder add the null value without a copy.
    int[] starts = new int[size + 1];
    int[] ends = new int[size + 1];
    for (int id = 0; id < size; id++) {
      long place = keys[id * KEY_WORDS + 2];
      starts[id] = (int) (place >>> 32);
      ends[id] = starts[id] + (int) place;
    }
    return new BytesVector(size, data, starts, ends, null);
  }

  private static int hash(byte[] bytes, int from, int length, long head, long tail) {
    long hash = mix(head + length) ^ tail;
    for (int at = 8; at < length - 8; at += 8) {
      hash = mix(hash) ^ Words.get(bytes, from + at);
    }
    return (int) ((mix(hash) * MIX) >>> 32);
  }

  private static long mix(long value) {
    long product = value * MIX;
    return product ^ (product >>> 32);
  }

  private boolean sameMiddle(byte[] bytes, int from, int start, int length) {
    for (int at = 8; at < length - 8; at += 8) {
      if (Words.get(bytes, from + at) != Words.get(data, start + at)) {
        return false;
      }
    }
    return true;
  }

  private int append(byte[] bytes, int from, int length, long head, long tail) {
    if (dataSize + length > data.length) {
      data = Arrays.copyOf(data, Math.max(dataSize + length, 2 * data.length));
    }
    System.arraycopy(bytes, from, data, dataSize, length);
    int key = size * KEY_WORDS;
    if (key == keys.length) {
      keys = Arrays.copyOf(keys, 4 * key);
    }
    keys[key] = head;
    keys[key + 1] = tail;
    keys[key + 2] = (long) dataSize << 32 | length;
    dataSize += length;
    size++;
    // A sparse table costs less than the mispredicted branch of a second probe.
    if (4 * size > slots.length) {
      rehash();
    }
    return size - 1;
  }

  private void rehash() {
    slots = new int[4 * slots.length];
    int mask = slots.length - 1;
    for (int id = 0; id < size; id++) {
      int key = id * KEY_WORDS;
      long place = keys[key + 2];
      int slot = hash(data, (int) (place >>> 32), (int) place, keys[key], keys[key + 1]) & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = id + 1;
    }
  }
}
