package io.saring.schemas.expr;

import io.saring.schemas.type.Field;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expression can see.
 *
 * @param zone the pipeline's {@code timezone}, which links instants to wall-clock time
 */
public record Scope(List<Field> columns, @Nullable ZoneId zone) implements Serializable {
  public Scope {
    columns = List.copyOf(columns);
  }
}
