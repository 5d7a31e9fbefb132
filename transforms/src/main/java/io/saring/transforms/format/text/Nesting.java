package io.saring.transforms.format.text;

import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Limits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Makes the decoders for all the parts of one nested column, and holds what they share. */
final class Nesting {
  final List<String> nulls;
  final Consumer<String> unknownMembers;
  private final Spelling spelling;
  private final Set<String> formatsUsed = new HashSet<>();
  private int depth;
  private int values;

  Nesting(Spelling spelling, List<String> nulls, Consumer<String> unknownMembers) {
    this.spelling = spelling;
    this.nulls = nulls;
    this.unknownMembers = unknownMembers;
  }

  ValueDecoder root(Type type, String path, boolean isCsv) {
    ValueDecoder decoder = decoder(type, path, isCsv);
    for (String format : spelling.formats()) {
      if (!formatsUsed.contains(format)) {
        throw new IllegalArgumentException(
            "the format \"" + format + "\" suits no date, time or boolean in " + type + ".");
      }
    }
    return decoder;
  }

  /** The decoder of an element or a member, which is JSON whatever the file is. */
  ValueDecoder part(Type type, String path) {
    return decoder(type, path, false);
  }

  void enter() {
    if (depth++ == 0) {
      values = 0;
    }
  }

  void leave() {
    depth--;
  }

  /** Whether the outermost value stays within its limit with so many more values. */
  boolean admit(int more) {
    values += more;
    return values <= Limits.NESTED_VALUES;
  }

  private ValueDecoder decoder(Type type, String path, boolean isCsv) {
    return switch (type.kind()) {
      case LIST -> new ListDecoder(type, path, this, isCsv);
      case MAP -> new MapDecoder(type, path, this, isCsv);
      case STRUCT -> new StructDecoder(type, path, this, isCsv);
      default -> {
        List<String> formats =
            spelling.formats().stream().filter(format -> suits(format, type)).toList();
        formatsUsed.addAll(formats);
        yield new FlatDecoder(type, spellingWith(formats), nulls, isCsv);
      }
    };
  }

  private boolean suits(String format, Type type) {
    try {
      TextParser.of(type, spellingWith(List.of(format)));
      return true;
    } catch (IllegalArgumentException meantForAnotherPart) {
      return false;
    }
  }

  private Spelling spellingWith(List<String> formats) {
    return new Spelling(formats, spelling.locale(), spelling.zone(), spelling.byPeople());
  }
}
