package io.saring.transforms.format.typed;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.ListVector;
import io.saring.schemas.block.StructVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.NameMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds wanted names among the fields of a source, or among the keys of its maps. */
final class Members {
  static final int ABSENT = -1;

  /** Two candidates are equally close to the name. */
  static final int AMBIGUOUS = -2;

  private final NameMatcher<Integer> matcher = new NameMatcher<>();
  private final int count;

  /** The names must be distinct. */
  Members(List<String> wanted) {
    count = wanted.size();
    IntStream.range(0, count).forEach(i -> matcher.define(wanted.get(i), () -> i));
  }

  static String ambiguity(String name) {
    return "the source has two fields that could be " + name + "; spell one of them exactly";
  }

  /** For each wanted name, the index of its field. A name is closer than a like alias. */
  int[] among(List<Field> fields, Aliases aliases) {
    Closest closest = new Closest();
    for (int i = 0; i < fields.size(); i++) {
      closest.offer(matcher.find(fields.get(i).name()), i, 0);
      for (String alias : aliases.of(fields.get(i))) {
        closest.offer(matcher.find(alias), i, 1);
      }
    }
    return closest.found;
  }

  /** For each wanted name and each row, the index of its entry among the maps' elements. */
  int[][] among(ListVector maps) {
    Vector keys = ((StructVector) maps.elements().flat()).members().get(0);
    int[] ids = keys instanceof DictionaryVector dictionary ? dictionary.ids() : null;
    BytesVector distinct =
        (BytesVector) (keys instanceof DictionaryVector dictionary ? dictionary.values() : keys);
    List<NameMatcher.@Nullable Match<Integer>> matches = new ArrayList<>();
    for (int id = 0; id < distinct.size(); id++) {
      matches.add(matcher.find(distinct.text(id)));
    }
    int[][] entries = new int[count][maps.size()];
    Closest closest = new Closest();
    for (int row = 0; row < maps.size(); row++) {
      closest.clear();
      for (int entry = maps.starts()[row]; !maps.isNull(row) && entry < maps.ends()[row]; entry++) {
        closest.offer(matches.get(ids == null ? entry : ids[entry]), entry, 0);
      }
      for (int name = 0; name < count; name++) {
        entries[name][row] = closest.found[name];
      }
    }
    return entries;
  }

  /** The values at the indexes, and null for each index below zero. */
  static Vector gather(Type type, Vector values, int[] indexes) {
    VectorBuilder out = VectorBuilder.of(type, indexes.length);
    for (int index : indexes) {
      if (index < 0) {
        out.addNull();
      } else {
        out.addFrom(values, index);
      }
    }
    return out.build();
  }

  static Vector oneNull(Type type) {
    VectorBuilder out = VectorBuilder.of(type, 1);
    out.addNull();
    return out.build();
  }

  static Vector mapValues(ListVector maps) {
    return ((StructVector) maps.elements().flat()).members().get(1);
  }

  private final class Closest {
    private final int[] found = new int[count];
    private final int[] distances = new int[count];

    Closest() {
      clear();
    }

    void clear() {
      Arrays.fill(found, ABSENT);
      Arrays.fill(distances, Integer.MAX_VALUE);
    }

    void offer(NameMatcher.@Nullable Match<Integer> match, int candidate, int penalty) {
      if (match == null) {
        return;
      }
      int name = match.target();
      int distance = 2 * match.looseness() + penalty;
      if (distance < distances[name]) {
        distances[name] = distance;
        found[name] = candidate;
      } else if (distance == distances[name] && found[name] != candidate) {
        found[name] = AMBIGUOUS;
      }
    }
  }
}
