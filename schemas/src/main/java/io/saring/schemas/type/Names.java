package io.saring.schemas.type;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Advice for a misspelt name. */
public final class Names {
  private static final int LISTED = 20;

  private Names() {}

  /** A sentence that offers the nearest valid name, or lists the names when none is near. */
  public static String suggest(String wrong, Collection<String> valid) {
    Comparator<String> byDistance = Comparator.comparingInt(name -> distance(wrong, name));
    List<String> nearest = valid.stream().sorted(byDistance).limit(LISTED).toList();
    if (nearest.isEmpty()) {
      return "There is none to choose from.";
    }
    if (distance(wrong, nearest.get(0)) <= Math.max(2, wrong.length() / 3)) {
      return "Did you mean \"" + nearest.get(0) + "\"?";
    }
    return "Use one of: " + String.join(", ", nearest) + (valid.size() > LISTED ? ", ..." : ".");
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
  }
}
