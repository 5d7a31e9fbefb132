package io.saring.transforms.format.text;

import io.saring.schemas.contract.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the records of a JSON document lie. No steps mean the document itself. */
public record RecordsPath(List<Origin.Step> steps) {
  /**
   * Reads a path such as {@code data.orders}, with or without JSONPath's {@code $} and last {@code
   * [*]}.
   *
   * @throws IllegalArgumentException if it is no path
   */
  public static RecordsPath of(@Nullable String text) {
    String bare = text == null ? "" : text.replaceAll("^(\\$?\\.|\\$(?=\\[|$))|\\[\\*?]$", "");
    // A path of fields starts with a key, and this one may start with an index.
    List<Origin.Step> steps =
        Origin.named("$" + (bare.isEmpty() || bare.startsWith("[") ? "" : ".") + bare).path();
    if (!"$".equals(steps.get(0).key())) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a path to one array, such as data.orders or results[0].rows.");
    }
    return new RecordsPath(steps.subList(1, steps.size()));
  }

  /** The first steps, for a message. */
  String spell(int count) {
    StringBuilder path = new StringBuilder();
    for (Origin.Step step : steps.subList(0, count)) {
      path.append(
          step.key() == null ? "[" + step.index() + "]" : (path.isEmpty() ? "" : ".") + step.key());
    }
    return path.toString();
  }
}
