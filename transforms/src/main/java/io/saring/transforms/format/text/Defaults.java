package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.contract.Column;
import io.saring.schemas.text.Spelling;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column's default, which is written as a CSV cell would be, in no locale. A nested one is
 * JSON.
 */
public final class Defaults {
  private Defaults() {}

  /**
   * One row with the default, or with null if the column has none.
   *
   * @throws IllegalArgumentException if the default or a format does not suit the column
   */
  public static Vector of(Column column, @Nullable ZoneId zone) {
    List<String> unknownMembers = new ArrayList<>();
    Spelling spelling = new Spelling(column.formats(), null, zone, false);
    ValueDecoder decoder = ValueDecoder.of(column, spelling, List.of(), true, unknownMembers::add);
    VectorBuilder value = VectorBuilder.of(column.type(), 1);
    String text = column.defaultText();
    if (text == null) {
      value.addNull();
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      Misfit misfit = decoder.add(bytes, Cell.of(Cell.TEXT, 0, bytes.length), value);
      if (misfit != null) {
        String place = misfit.path().isEmpty() ? "" : "of " + column.name() + misfit.path() + ": ";
        throw new IllegalArgumentException("the default " + place + misfit.problem() + ".");
      }
      if (!unknownMembers.isEmpty()) {
        throw new IllegalArgumentException(
            "the default has " + unknownMembers.get(0) + ", which " + column.type() + " lacks.");
      }
    }
    return value.build();
  }
}
