package io.saring.transforms.parquet;

import java.io.IOException;

/** A file cannot be read as Parquet. This is about its bytes, never about the store. */
public final class BadParquetException extends IOException {
  private final String reason;

  BadParquetException(String reason) {
    super(reason);
    this.reason = reason;
  }

  private BadParquetException(String place, BadParquetException fault) {
    super(place + ": " + fault.reason, fault);
    reason = fault.reason;
  }

  static BadParquetException damaged(String sign) {
    return new BadParquetException("the Parquet file is damaged: " + sign + ".");
  }

  static BadParquetException shortPage() {
    return damaged("a page ends before its values do");
  }

  static BadParquetException impossibleLength() {
    return damaged("a value has an impossible length");
  }

  /** For whatever decoding a page in memory throws: the library has no one type for damage. */
  static BadParquetException undecodable(Exception cause) {
    if (cause instanceof BadParquetException known) {
      return known;
    }
    BadParquetException fault = damaged("a page does not decode");
    fault.initCause(cause);
    return fault;
  }

  /** The same fault, with the file's address in its message. */
  BadParquetException at(String location) {
    return new BadParquetException(location, this);
  }

  /** The fault, without the file's address. */
  public String reason() {
    return reason;
  }
}
