package io.saring.pipeline.ops.init;

import io.saring.schemas.type.Type;
import java.util.List;

/** A column's type and formats, with a comment on them or nothing. */
record Guess(Type type, List<String> formats, String comment) {
  static Guess of(Type type) {
    return new Guess(type, List.of(), "");
  }

  /** Text, which loses nothing while a doubt remains. */
  static Guess undecided(String doubt) {
    return of(Type.STRING).saying(Draft.check(doubt));
  }

  Guess saying(String remark) {
    return new Guess(type, formats, remark);
  }
}
