package io.saring.transforms.format.text;

import io.saring.schemas.contract.Column;
import io.saring.schemas.contract.Origin;
import io.saring.transforms.format.NameMatcher;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The distinct input fields that a contract reads, numbered from 0. */
final class InputFields {
  private final List<Column> columns;
  private final List<Origin> origins;
  private final NameMatcher<Origin> paths = new NameMatcher<>();

  InputFields(List<Column> columns) {
    this.columns = columns;
    origins = columns.stream().flatMap(column -> column.from().stream()).distinct().toList();
    for (Origin origin : origins) {
      String path = "";
      for (Origin.Step step : origin.path()) {
        path += step.key() == null ? "[]" : (path.isEmpty() ? "" : ".") + step.key();
        paths.define(path, () -> origin);
      }
    }
  }

  List<Column> columns() {
    return columns;
  }

  int count() {
    return origins.size();
  }

  Origin origin(int field) {
    return origins.get(field);
  }

  /** Whether some column reads at or below a path, in which any index is written {@code []}. */
  boolean reads(String path) {
    return paths.find(path) != null;
  }

  /** The fields that a column may come from, best first. */
  int[] of(Column column) {
    return column.from().stream().mapToInt(origins::indexOf).toArray();
  }

  /** The names of the columns that read any of these fields. */
  Set<String> columnsReading(BitSet fields) {
    return columns.stream()
        .filter(column -> IntStream.of(of(column)).anyMatch(fields::get))
        .map(Column::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
