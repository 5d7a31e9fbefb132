package io.saring.schemas.type;

/** What a value means. {@link Type} adds the parameters. */
public enum Kind {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BYTES,
  JSON,
  DATE,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  LIST,
  MAP,
  STRUCT
}
