package io.saring.transforms.format.text;

import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Field;
import io.saring.transforms.format.NameMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The paths that a contract reads, as a tree of keys and indexes. */
final class FieldTree {
  static final int NO_FIELD = -1;

  final String path;
  final NameMatcher<FieldTree> keys = new NameMatcher<>();
  final Map<Integer, FieldTree> indexes = new HashMap<>();

  /** At the root, the name of each field. */
  final List<String> fieldNames = new ArrayList<>();

  /** The input field that is the value here, or {@link #NO_FIELD}. */
  int field = NO_FIELD;

  private FieldTree(String path) {
    this.path = path;
  }

  static FieldTree of(InputFields fields) {
    FieldTree root = new FieldTree("");
    for (int field = 0; field < fields.count(); field++) {
      Origin origin = fields.origin(field);
      root.fieldNames.add(origin.toString());
      if (origin.position() == 0) {
        FieldTree node = root;
        for (Origin.Step step : origin.path()) {
          node = node.child(step);
        }
        node.field = field;
        // "a.b" may just as well be one key with a point in it.
        root.child(new Origin.Step(origin.name(), 0)).field = field;
      }
    }
    return root;
  }

  /** The members of the struct at a path, as fields. */
  static FieldTree ofMembers(String path, List<Field> members) {
    FieldTree root = new FieldTree(path);
    for (Field member : members) {
      root.child(new Origin.Step(member.name(), 0)).field = root.fieldNames.size();
      root.fieldNames.add(member.name());
    }
    return root;
  }

  boolean isLeaf() {
    return keys.isEmpty() && indexes.isEmpty();
  }

  String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  private FieldTree child(Origin.Step step) {
    String key = step.key();
    return key == null
        ? indexes.computeIfAbsent(step.index(), index -> new FieldTree(path + "[" + index + "]"))
        : keys.define(key, () -> new FieldTree(pathOf(key)));
  }
}
