package io.saring.pipeline.ops.init;

import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tries text on the parsers that a run would use. All columns of a sample share them. */
final class Parsers {
  private record Key(Type type, Spelling spelling) {}

  private final Map<Key, Predicate<String>> made = new HashMap<>();

  Predicate<String> of(Type type, @Nullable Locale locale, String... formats) {
    return made.computeIfAbsent(
        new Key(type, new Spelling(List.of(formats), locale, null, true)), Parsers::make);
  }

  private static Predicate<String> make(Key key) {
    TextParser parser = TextParser.of(key.type(), key.spelling());
    VectorBuilder scratch = VectorBuilder.of(key.type(), 1);
    return text -> {
      scratch.truncate(0);
      return parser.parse(text, scratch) == null;
    };
  }
}
