package io.saring.pipeline.ops.init;

import io.saring.schemas.contract.Provenance;
import java.text.Normalizer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Gives out column names that are distinct, and easy to write in SQL. */
final class ColumnNames {
  private static final int LONGEST = 120;

  private final Set<String> taken = new HashSet<>();

  ColumnNames(List<String> inUse) {
    Provenance.FIELDS.forEach(field -> take(field.name()));
    inUse.forEach(this::take);
  }

  /** The words of a name in lower case, joined by underscores. */
  static String words(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC)
        .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
        .replaceAll("^_|_$", "");
  }

  /** A name for the field at a position counted from 1. */
  String of(String field, int position) {
    String name = field.matches("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*") ? field : words(field);
    if (name.isEmpty() || name.length() > LONGEST) {
      return unused("column_" + position);
    }
    return unused(Character.isDigit(name.charAt(0)) ? "column_" + name : name);
  }

  String unused(String wanted) {
    String name = wanted;
    for (int n = 2; !take(name); n++) {
      name = wanted + "_" + n;
    }
    return name;
  }

  private boolean take(String name) {
    return taken.add(name.toLowerCase(Locale.ROOT));
  }
}
