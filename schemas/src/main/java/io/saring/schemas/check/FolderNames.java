package io.saring.schemas.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive-style folder names, as DuckDB, pyarrow, Polars and Spark all read them. */
public final class FolderNames {
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final int MAX_BYTES = 255;

  /** Hive's set, and what Windows forbids. Other letters stay: Spark garbles escaped UTF-8. */
  private static final String ESCAPED = "\"#%'*/:=?\\{}[]^<>|\u007F";

  private static final Pattern NULL_WORDS = Pattern.compile("(?i)|null|" + NULL);
  private static final Pattern AS_READERS_SPELL_IT =
      Pattern.compile("0|-?[1-9]\\d*|\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d)?");
  private static final Pattern TAKEN_FOR_NUMBER_OR_DATE =
      Pattern.compile(
          "(?i)\\s*(?:[+-]?\\d[\\d_]*|0x[\\da-f_]+|0b[01_]+|epoch|-?inf(?:inity)?|\\d{2,4}([-/ \\\\])\\d{1,2}\\1\\d{1,2}(?:[T ]\\d.*)?)\\s*");

  private FolderNames() {}

  /** The folder for a value. A name that would be too long ends in a hash of the value. */
  public static String of(String key, @Nullable String text) {
    String name = key + "=" + (text == null || text.isEmpty() ? NULL : escape(text));
    if (text == null || Utf8.encodedLength(name) <= MAX_BYTES) {
      return name;
    }
    return key + "=~" + Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
  }

  /** The value in the name of a column's folder, or null for a null. */
  public static @Nullable String valueIn(String folder) {
    String escaped = folder.substring(folder.indexOf('=') + 1);
    return escaped.equals(NULL) ? null : URLDecoder.decode(escaped.replace("+", "%2B"), UTF_8);
  }

  /** Why a reader would not get this value back from its folder name, or null if it would. */
  static @Nullable String whyLost(String key, Type type, String text) {
    String cause;
    if (NULL_WORDS.matcher(text).matches()) {
      cause = "would be read back from a folder name as null";
    } else if (Utf8.encodedLength(key + "=" + escape(text)) > MAX_BYTES) {
      cause = "is too long for a folder name";
    } else if (type.kind() == Kind.STRING
        && TAKEN_FOR_NUMBER_OR_DATE.matcher(text).matches()
        && !AS_READERS_SPELL_IT.matcher(text).matches()) {
      cause = "would be read back from a folder name as a number or date, spelled differently";
    } else {
      return null;
    }
    return "the value "
        + cause
        + "; partition by an expression under another name, such as "
        + key
        + "_group: "
        + key
        + ", so that the column stays in the files";
  }

  private static String escape(String text) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter < ' ' || ESCAPED.indexOf(letter) >= 0) {
        name.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) letter));
      } else {
        name.append(letter);
      }
    }
    return name.toString();
  }
}
