package io.saring.transforms.format;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code source} that say how files are read.
 *
 * @param format null to go by each file's name
 * @param separator null to find it from the header
 * @param nulls texts that stand for no value
 * @param ragged whether a CSV row may have too few or too many cells
 * @param records what one record is, such as a path in a JSON document; null for the default
 */
public record ReadOptions(
    @Nullable Format format,
    String encoding,
    @Nullable Character separator,
    boolean header,
    List<String> nulls,
    boolean ragged,
    @Nullable Locale locale,
    @Nullable String records)
    implements Serializable {
  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, "UTF-8", null, true, List.of(), false, null, null);

  public ReadOptions {
    nulls = List.copyOf(nulls);
  }

  public Optional<Format> formatOf(String fileName) {
    return format != null ? Optional.of(format) : Format.ofFile(fileName);
  }

  /** Text that differs whenever two sets of options could read a file differently. */
  public String meaning() {
    return Arrays.asList(format, encoding, separator, header, nulls, ragged, locale, records)
        .toString();
  }
}
