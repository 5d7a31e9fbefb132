package io.saring.transforms.format;

import java.util.List;

/** Opens and divides the deliveries of one format. It may reuse memory, so it serves one thread. */
public interface FormatReader {
  /** A reader, which must be closed before the next is opened. */
  RecordReader open(RawObject raw, Span span) throws UnreadableException;

  /**
   * Cuts a span at record boundaries into this many even parts, or fewer. What cannot be cut, even
   * for damage, stays one part: whoever reads it meets the same fault, and reports it.
   */
  List<Span> split(RawObject raw, Span span, long parts);
}
