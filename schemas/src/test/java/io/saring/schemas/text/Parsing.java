package io.saring.schemas.text;

import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

/** A column's type and spelling, as a CSV file would meet them. */
record Parsing(Type type, List<String> formats, Locale locale, ZoneId zone) {
  static Parsing of(String type, String... formats) {
    return new Parsing(TypeParser.parse(type), List.of(formats), null, null);
  }

  Parsing in(String languageTag) {
    return new Parsing(type, formats, Locale.forLanguageTag(languageTag), zone);
  }

  Parsing at(String zoneId) {
    return new Parsing(type, formats, locale, ZoneId.of(zoneId));
  }

  /** The value in its standard spelling, or an exclamation mark and the problem. */
  String read(String text) {
    VectorBuilder out = VectorBuilder.of(type, 1);
    String problem =
        TextParser.of(type, new Spelling(formats, locale, zone, true)).parse(text, out);
    return problem == null ? ValueText.of(type, out.build(), 0) : "! " + problem;
  }
}
