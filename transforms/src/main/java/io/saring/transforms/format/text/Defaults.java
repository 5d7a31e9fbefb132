package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.contract.Column;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.ValueText;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a column's default, which is written as a CSV cell would be, in no locale. */
public final class Defaults {
  private Defaults() {}

  /**
   * One row with the default, or with null if the column has none.
   *
   * @throws IllegalArgumentException if the default or a format does not suit the column
   */
  public static Vector of(Column column, @Nullable ZoneId zone) {
    ValueDecoder decoder =
        new ValueDecoder(
            column.type(), new Spelling(column.formats(), null, zone, false), List.of(), true);
    VectorBuilder value = VectorBuilder.of(column.type(), 1);
    String text = column.defaultText();
    if (text == null) {
      value.addNull();
    } else {
      byte[] bytes = text.getBytes(UTF_8);
      String problem = decoder.add(bytes, Cell.of(Cell.TEXT, 0, bytes.length), value);
      if (problem != null) {
        throw new IllegalArgumentException(
            "the default " + ValueText.quote(text) + " " + problem + ".");
      }
    }
    return value.build();
  }
}
