package io.saring.transforms.format.text;

import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Names;
import io.saring.transforms.format.Limits;
import io.saring.transforms.format.NameMatcher;
import io.saring.transforms.format.UnreadableException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leads a cursor from the start of a document to its records, and from them to its end. */
final class RecordsFinder {
  private static final int NO_MATCH = Integer.MAX_VALUE;

  private final JsonCursor cursor;
  private final RecordsPath path;
  private final List<NameMatcher<Origin.Step>> keys = new ArrayList<>();

  /** For each step, how loosely the key that was followed matched it. */
  private final int[] followed;

  RecordsFinder(JsonCursor cursor, RecordsPath path) {
    this.cursor = cursor;
    this.path = path;
    followed = new int[path.steps().size()];
    for (Origin.Step step : path.steps()) {
      NameMatcher<Origin.Step> key = new NameMatcher<>();
      if (step.key() != null) {
        key.define(step.key(), () -> step);
      }
      keys.add(key);
    }
  }

  /** Moves to the opening bracket of the array of records, or of the one record. */
  void enter() throws MalformedJson, UnreadableException {
    for (int level = 0; level < followed.length; level++) {
      String key = path.steps().get(level).key();
      if (cursor.peek() != (key == null ? '[' : '{')) {
        throw wrongShape(level, key == null ? "an array" : "an object");
      }
      enter(level, key);
    }
    if (cursor.peek() != '[' && cursor.peek() != '{') {
      throw wrongShape(followed.length, "an array of records or one record");
    }
  }

  /** Checks what follows the records, up to the end of their document. */
  void leave() throws MalformedJson, UnreadableException {
    for (int level = followed.length - 1; level >= 0; level--) {
      boolean inObject = path.steps().get(level).key() != null;
      while (cursor.nextItem(false, inObject ? '}' : ']')) {
        if (inObject && looseness(level, cursor.key()) <= followed[level]) {
          throw new UnreadableException(
              "it has a second "
                  + path.spell(level + 1)
                  + " at "
                  + cursor.place()
                  + ", so source.records could mean either. Correct the file.");
        }
        cursor.skipValue(level + 1);
      }
    }
  }

  private void enter(int level, @Nullable String key) throws MalformedJson, UnreadableException {
    String start = cursor.place();
    List<String> others = new ArrayList<>();
    for (long index = 0; cursor.nextItem(index == 0, key == null ? ']' : '}'); index++) {
      if (key != null) {
        String found = cursor.key();
        followed[level] = looseness(level, found);
        if (followed[level] != NO_MATCH) {
          return;
        }
        if (others.size() < Limits.NAMED_FIELDS && found.length() < 200) {
          others.add(found);
        }
      } else if (index == path.steps().get(level).index()) {
        return;
      }
      cursor.skipValue(level + 1);
    }
    throw new UnreadableException(
        name(level)
            + " at "
            + start
            + " has no "
            + path.spell(level + 1)
            + ", which source.records names."
            + (key == null || others.isEmpty() ? "" : " " + Names.suggest(key, others)));
  }

  private int looseness(int level, String key) {
    NameMatcher.Match<Origin.Step> match = keys.get(level).find(key);
    return match == null ? NO_MATCH : match.looseness();
  }

  private UnreadableException wrongShape(int level, String wanted)
      throws MalformedJson, UnreadableException {
    String start = cursor.place();
    // Text that is no JSON at all should be called that.
    cursor.skipValue(level);
    return new UnreadableException(
        name(level)
            + " at "
            + start
            + " is not "
            + wanted
            + (followed.length == 0
                ? ". Correct the file."
                : ", as source.records needs. Correct the file or the path."));
  }

  private String name(int level) {
    return level == 0 ? "the JSON document" : "the value of " + path.spell(level);
  }
}
