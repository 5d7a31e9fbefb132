package io.saring.transforms.warehouse;

import io.saring.schemas.type.Field;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;

/** Rows on their way to the database: the source pushes blocks of these fields. */
record Rows(List<Field> fields, IOConsumer<Feed.RowSink> source) {
  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }
}
