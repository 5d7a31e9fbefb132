package io.saring.transforms.stage;

import static java.util.stream.Collectors.joining;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.BytesBuilder;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.check.Checked;
import io.saring.schemas.check.FolderNames;
import io.saring.schemas.contract.Contract;
import io.saring.schemas.contract.Keying;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The rows of the changes zone: the contract's columns, then where a change stood and what it is.
 */
public final class Changes {
  public static final Field POSITION =
      new Field("_position", Type.LONG, false, "Orders the changes of one delivery");
  public static final Field ACTION =
      new Field("_change", Type.STRING, false, "upsert, delete or keep");

  /** What a change does to its key. */
  public enum Action {
    UPSERT,
    DELETE,
    /** A snapshot had the key in a rejected row, so the row of the snapshot before stands. */
    KEEP;

    public static Action of(BytesVector words, int row) {
      byte initial = words.data()[words.starts()[row]];
      return initial == 'u' ? UPSERT : initial == 'd' ? DELETE : KEEP;
    }
  }

  private Changes() {}

  /** All optional, because a delete need have nothing but its key. */
  public static List<Field> fields(Contract contract) {
    return Stream.concat(
            contract.fields().stream()
                .map(field -> new Field(field.name(), field.type(), true, field.description())),
            Stream.of(POSITION, ACTION))
        .toList();
  }

  /** The rows that were not accepted and still say something about their key. */
  static BitSet markers(Keying keying, Checked checked) {
    BitSet markers = (BitSet) checked.skipped().clone();
    if (keying.snapshot()) {
      checked.rejects().forEach(reject -> markers.set(reject.row()));
    }
    markers.and(checked.withKey());
    return markers;
  }

  /** Markers have no partition of their own, since the values that would name it may be bad. */
  static String markerFolder(Contract contract) {
    return contract.partition().stream()
        .map(key -> FolderNames.of(key.name(), null) + "/")
        .collect(joining());
  }

  static Block rows(Contract contract, Checked checked, long firstPosition) {
    int size = checked.stored().size();
    long[] positions = new long[size];
    for (int row = 0; row < size; row++) {
      positions[row] = firstPosition + row;
    }
    int[] actions = new int[size];
    checked.skipped().stream().forEach(row -> actions[row] = 1);
    checked.rejects().forEach(reject -> actions[reject.row()] = 2);
    BytesBuilder words = new BytesBuilder(3);
    List.of(Action.UPSERT, Action.DELETE, Action.KEEP)
        .forEach(action -> words.add(action.name().toLowerCase(Locale.ROOT)));
    List<Vector> columns =
        new ArrayList<>(checked.stored().columns().subList(0, contract.columns().size()));
    columns.add(new LongVector(size, positions, null));
    columns.add(new DictionaryVector(size, actions, words.build().flat()));
    return new Block(size, columns);
  }
}
