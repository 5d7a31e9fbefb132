package io.saring.pipeline.config;

import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.TypeParser;
import io.saring.transforms.format.Limits;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column as declared, before its {@code value} can be compiled against the others.
 *
 * @param place where it is declared
 * @param from the input fields that it names, if any
 */
record ColumnSpec(
    Setting place,
    Field field,
    List<Origin> from,
    List<String> formats,
    @Nullable String defaultText,
    @Nullable Setting value,
    @Nullable LocalDate deprecated) {
  static ColumnSpec read(Setting setting) {
    if (!setting.isMap()) {
      return new ColumnSpec(
          setting,
          Field.required(setting.name(), setting.as(TypeParser::parse)),
          List.of(),
          List.of(),
          null,
          null,
          null);
    }
    Section keys =
        setting.section(
            "type", "optional", "default", "from", "value", "format", "description", "deprecated");
    Optional<Setting> fallback = keys.find("default");
    Field field =
        new Field(
            setting.name(),
            keys.get("type").as(TypeParser::parse),
            keys.flag("optional", false) || fallback.isPresent(),
            keys.find("description").map(Setting::text).orElse(""));
    return new ColumnSpec(
        setting,
        field,
        keys.find("from")
            .map(from -> from.items().stream().map(ColumnSpec::origin).toList())
            .orElse(List.of()),
        keys.find("format").map(Setting::texts).orElse(List.of()),
        fallback.filter(given -> !given.isNull()).map(Setting::text).orElse(null),
        keys.find("value").orElse(null),
        keys.find("deprecated").map(date -> date.as(ColumnSpec::date)).orElse(null));
  }

  private static Origin origin(Setting from) {
    String text = from.text();
    if (!from.isUnquoted() || !text.matches("-?\\d{1,9}")) {
      return Origin.named(text);
    }
    int position = Integer.parseInt(text);
    if (position < 1 || position > Limits.CSV_CELLS) {
      throw from.error(
          "a position counts from 1 to "
              + Limits.CSV_CELLS
              + ". If "
              + text
              + " is a name, put it in quotes.");
    }
    return Origin.at(position);
  }

  private static LocalDate date(String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("\"" + text + "\" is not a date such as 2026-12-31.", e);
    }
  }
}
