package io.saring.schemas.type;

/** How the values of a type are held in a vector. */
public enum Storage {
  /**
   * Booleans as 0 or 1, integers, unscaled decimals of up to 18 digits, days since 1970,
   * microseconds since midnight, and micro- or nanoseconds since 1970.
   */
  LONG,
  /** Doubles, and floats widened without loss. */
  DOUBLE,
  /** Unscaled decimals of more than 18 digits. */
  WIDE,
  /** Bytes, and text as well-formed UTF-8. */
  BYTES,
  /** Lists, and maps as lists of key and value structs. */
  LIST,
  STRUCT
}
