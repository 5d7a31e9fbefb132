package io.saring.transforms.format.typed;

import io.saring.schemas.type.Field;
import java.util.List;

/** The other names that a source gives to its fields, at any depth. */
public interface Aliases {
  Aliases NONE = field -> List.of();

  List<String> of(Field field);
}
