package io.saring.pipeline.config;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What {@code contract.from} brings.
 *
 * @param partition the columns to partition by unless the pipeline file says otherwise
 * @param key the columns of the primary key
 */
record Imported(
    List<ColumnSpec> columns,
    List<Constraint> constraints,
    List<String> partition,
    List<String> key) {
  static final Imported NOTHING = new Imported(List.of(), List.of(), List.of(), List.of());

  static Imported read(Setting from, String pipelineName, @Nullable ZoneId zone) {
    String name = from.text().toLowerCase(Locale.ROOT);
    if (name.endsWith(".avsc")) {
      return AvroImport.read(from);
    }
    if (name.endsWith(".yaml") || name.endsWith(".yml")) {
      return new OdcsImport(zone).read(from.namedFile().root("the data contract"), pipelineName);
    }
    throw from.error(
        "from names an Avro schema (.avsc) or an Open Data Contract Standard file (.yaml), not \""
            + from.text()
            + "\". To draft columns from a data file, use saring init.");
  }
}
