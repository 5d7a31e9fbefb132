package io.saring.transforms.format.text;

import io.saring.schemas.contract.Origin;
import io.saring.transforms.format.NameMatcher;
import java.util.HashMap;
import java.util.Map;

/** The paths that a contract reads, as a tree of keys and indexes. */
final class FieldTree {
  static final int NO_FIELD = -1;

  final String path;
  final NameMatcher<FieldTree> keys = new NameMatcher<>();
  final Map<Integer, FieldTree> indexes = new HashMap<>();

  /** The input field that is the value here, or {@link #NO_FIELD}. */
  int field = NO_FIELD;

  private FieldTree(String path) {
    this.path = path;
  }

  static FieldTree of(InputFields fields) {
    FieldTree root = new FieldTree("");
    for (int field = 0; field < fields.count(); field++) {
      Origin origin = fields.origin(field);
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
