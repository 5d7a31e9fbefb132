package io.saring.schemas.type;

import java.io.Serializable;

/** A named type: a column of a table or a member of a struct. */
public record Field(String name, Type type, boolean nullable, String description)
    implements Serializable {
  public static Field optional(String name, Type type) {
    return new Field(name, type, true, "");
  }

  public Field withJsonAsText() {
    return new Field(name, type.withJsonAsText(), nullable, description);
  }

  public static Field required(String name, Type type) {
    return new Field(name, type, false, "");
  }
}
