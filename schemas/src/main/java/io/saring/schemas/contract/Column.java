package io.saring.schemas.contract;

import io.saring.schemas.expr.Expression;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of the contract.
 *
 * @param from the input fields that it may come from, best first; none for a derived column
 * @param defaultText what an absent field stands for
 * @param value gives the stored value from the columns as parsed
 * @param deprecated the date from which the column may be dropped, renamed or narrowed
 */
public record Column(
    Field field,
    List<Origin> from,
    List<String> formats,
    @Nullable String defaultText,
    @Nullable Expression value,
    @Nullable LocalDate deprecated)
    implements Serializable {
  public Column {
    from = List.copyOf(from);
    formats = List.copyOf(formats);
  }

  /** A column that is stored as it comes, from the field of its own name. */
  public static Column plain(Field field) {
    return new Column(field, List.of(Origin.named(field.name())), List.of(), null, null, null);
  }

  public String name() {
    return field.name();
  }

  public Type type() {
    return field.type();
  }

  public boolean isDerived() {
    return from.isEmpty();
  }

  /** Whether no row can pass unless the input has this column. */
  public boolean needsInput() {
    return !field.nullable() && value == null && defaultText == null;
  }
}
