package io.saring.pipeline.config;

import io.saring.schemas.type.Names;
import io.saring.schemas.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an ODCS property says of its type: the logical type, refined by the physical one. */
final class OdcsType {
  private static final List<String> LOGICAL =
      List.of(
          "string", "date", "timestamp", "time", "number", "integer", "object", "array", "boolean");
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric|number|dec) ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\)");
  private static final Pattern WIDTH =
      Pattern.compile("n?(?:var)?char(?:acter)?2?(?: varying)? ?\\((\\d{1,9})\\)");
  private static final String SMALL_INTEGER = "(tiny|small|medium)?int(eger|16|32|2|4)?";
  private static final String TIMESTAMP = "(timestamp|datetime).*";

  /** For a property that has only a physical type. No two patterns match one name. */
  private static final Map<String, String> LOGICAL_BY_PHYSICAL =
      Map.of(
          SMALL_INTEGER + "|bigint|long|int8|int64",
          "integer",
          "(decimal|numeric|number|double|float|real|money).*",
          "number",
          TIMESTAMP,
          "timestamp",
          "date",
          "date",
          "time(\\(\\d\\))?",
          "time",
          "bool(ean)?",
          "boolean",
          "(jsonb?|object|struct|record|map).*",
          "object",
          "(array|list).*",
          "array");

  private final Section property;
  private final String physical;
  private final String format;

  OdcsType(Section property) {
    this.property = property;
    physical =
        property.given("physicalType").map(Setting::text).orElse("").toLowerCase(Locale.ROOT);
    format = option("format").map(Setting::text).orElse("");
  }

  Section property() {
    return property;
  }

  Optional<Setting> option(String name) {
    return property.given("logicalTypeOptions").flatMap(all -> all.openSection().given(name));
  }

  /** The length in a physical type such as {@code varchar(20)}. */
  Optional<String> width() {
    Matcher width = WIDTH.matcher(physical);
    return width.matches() ? Optional.of(width.group(1)) : Optional.empty();
  }

  /** The type, for a property that declares no members or items. */
  Type type() {
    return switch (logical()) {
      case "boolean" -> Type.BOOLEAN;
      case "integer" -> integer();
      case "number" -> decimal().orElseGet(this::number);
      case "date", "timestamp", "time" -> temporal();
      case "object" -> Type.JSON;
      case "array" -> Type.list(Type.JSON);
      default ->
          format.matches("byte|binary") || physical.matches("((var)?binary|bytea|bytes|blob).*")
              ? Type.BYTES
              : Type.STRING;
    };
  }

  List<String> formats() {
    // The standard's own examples leave the T of ISO 8601 unquoted.
    return logical().matches("date|time.*") && !format.isEmpty()
        ? List.of(format.replace("dTH", "d'T'H"))
        : List.of();
  }

  private String logical() {
    Optional<Setting> given = property.given("logicalType");
    if (given.isEmpty()) {
      return LOGICAL_BY_PHYSICAL.entrySet().stream()
          .filter(entry -> physical.matches(entry.getKey()))
          .map(Map.Entry::getValue)
          .findAny()
          .orElse("string");
    }
    String name = given.get().text();
    if (!LOGICAL.contains(name)) {
      throw given
          .get()
          .error("unknown logicalType \"" + name + "\". " + Names.suggest(name, LOGICAL));
    }
    return name;
  }

  private Type integer() {
    return switch (format) {
      case "i8", "i16", "i32", "u8", "u16" -> Type.INT;
      case "i64", "u32" -> Type.LONG;
      case "u64" -> Type.decimal(20, 0);
      case "i128", "u128" -> Type.decimal(Type.MAX_DECIMAL_DIGITS, 0);
      default -> decimal().orElse(physical.matches(SMALL_INTEGER) ? Type.INT : Type.LONG);
    };
  }

  private Optional<Type> decimal() {
    Matcher digits = DECIMAL.matcher(physical);
    if (!digits.matches()) {
      return Optional.empty();
    }
    int scale = digits.group(2) == null ? 0 : Integer.parseInt(digits.group(2));
    return Optional.of(
        property
            .get("physicalType")
            .at(() -> Type.decimal(Integer.parseInt(digits.group(1)), scale)));
  }

  private Type number() {
    if (physical.matches("decimal|numeric|money")) {
      return Type.decimal(Type.MAX_DECIMAL_DIGITS, 9);
    }
    if (physical.matches(SMALL_INTEGER + "|bigint|long|int8|int64")) {
      return integer();
    }
    return format.equals("f32") || physical.matches("real|float4|float32")
        ? Type.FLOAT
        : Type.DOUBLE;
  }

  /** Version 3.0 calls all of these a date. */
  private Type temporal() {
    String letters = format.replaceAll("'[^']*'", "");
    boolean hasClock = letters.matches(".*[Hh].*");
    if (logical().equals("time")
        || physical.matches("time(\\(\\d\\))?")
        || (hasClock && !letters.matches(".*[yu].*"))) {
      return Type.TIME;
    }
    if (logical().equals("date") && !hasClock && !physical.matches(TIMESTAMP)) {
      return Type.DATE;
    }
    boolean isInstant =
        option("timezone")
            .map(Setting::flag)
            .orElse(
                option("defaultTimezone").isPresent()
                    || letters.matches(".*[XxZzVO].*")
                    || physical.matches("timestamp(_?l?tz.*|.* with .*zone)|datetimeoffset.*"));
    if (physical.matches(".*\\([789]\\).*") || letters.contains("SSSSSSS")) {
      return isInstant ? Type.TIMESTAMPTZ_NANOS : Type.TIMESTAMP_NANOS;
    }
    return isInstant ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
  }
}
