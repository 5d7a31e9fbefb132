package io.saring.transforms.format;

import java.io.Serializable;

/**
 * A run of whole records. Offsets count the bytes of the text, after any decompression and
 * decoding.
 *
 * @param end where the next span starts, or {@link #END}
 * @param firstLine the number of the line at {@code start}
 */
public record Span(long start, long end, long firstLine) implements Serializable {
  public static final long END = Long.MAX_VALUE;
  public static final Span WHOLE = new Span(0, END, 1);
}
