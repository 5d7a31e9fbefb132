package io.saring.schemas.text;

import com.google.common.base.Splitter;
import io.saring.schemas.block.VectorBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The usual words for true and false in any case, or the two that a format names. */
final class BooleanParser implements TextParser {
  private final Map<String, Long> words = new HashMap<>();
  private final String problem;
  private final Memo memo = new Memo(this::read);

  BooleanParser(List<String> formats) {
    for (String format : formats) {
      List<String> pair =
          Splitter.on('/')
              .trimResults()
              .omitEmptyStrings()
              .splitToList(format.toLowerCase(Locale.ROOT));
      if (pair.size() != 2 || pair.get(0).equals(pair.get(1))) {
        throw new IllegalArgumentException(
            "the format of a boolean is its word for true, a slash and its word for false, such as ya/tidak.");
      }
      learn(pair.get(0), pair.get(1));
    }
    learn("true", "false");
    // Beside a format such as 1/2, a 0 may well mean "unknown".
    if (formats.isEmpty()) {
      learn("yes", "no");
      learn("1", "0");
    }
    problem =
        formats.isEmpty()
            ? "is not true/false, yes/no or 1/0; give the column a format with its two words, such as ya/tidak"
            : "is not " + String.join(" or ", formats);
  }

  private void learn(String yes, String no) {
    words.putIfAbsent(yes, 1L);
    words.putIfAbsent(no, 0L);
  }

  @Override
  public @Nullable String parse(byte[] text, int from, int to, VectorBuilder out) {
    return memo.parse(text, from, to, out);
  }

  private long read(String text) throws Unfit {
    Long value = words.get(text.toLowerCase(Locale.ROOT));
    if (value == null) {
      throw new Unfit(problem);
    }
    return value;
  }
}
