package io.saring.transforms.parquet;

import io.saring.schemas.block.ListVector;
import java.util.Arrays;

/**
 * The selected rows as seen from one node of the schema. An entry either reaches a row of the
 * node's vector, or has ended on the way, at a null or an empty list. Its definition level says how
 * far it got, and its repetition level which list it continues.
 *
 * <p>Each step down the schema fills one instance from another.
 */
final class Entries {
  int size;

  /** For the {@link #reached} entries only: the row of the vector. */
  int[] rows = new int[0];

  int reached;

  /** The definition level of an entry that reaches the node. */
  int definition;

  /** Per entry, but only meaningful if some have ended. */
  int[] definitions = new int[0];

  /** How many lists lie above the node. */
  int repetition;

  /** Per entry, but only meaningful below a list. */
  int[] repetitions = new int[0];

  // The arrays above are borrowed from the parent whenever a step leaves them as they were.
  private int[] ownRows = new int[0];
  private int[] ownDefinitions = new int[0];
  private int[] ownRepetitions = new int[0];

  boolean allReach() {
    return reached == size;
  }

  boolean reaches(int entry) {
    return allReach() || definitions[entry] == definition;
  }

  boolean startsRow(int entry) {
    return repetition == 0 || repetitions[entry] == 0;
  }

  void select(int[] selected, int from, int to) {
    size = reached = to - from;
    rows = ownRows = Scratch.atLeast(ownRows, size);
    System.arraycopy(selected, from, rows, 0, size);
  }

  /** Steps from a dictionary vector to its values. */
  void lookUp(Entries parent, int[] ids) {
    borrow(parent);
    rows = ownRows = Scratch.atLeast(ownRows, reached);
    for (int i = 0; i < reached; i++) {
      rows[i] = ids[parent.rows[i]];
    }
  }

  /** Steps into an optional field that has no nulls. */
  void keepAll(Entries parent) {
    borrow(parent);
    definition++;
    if (!allReach()) {
      definitions = ownDefinitions = Scratch.atLeast(ownDefinitions, size);
      for (int entry = 0; entry < size; entry++) {
        definitions[entry] = parent.reaches(entry) ? definition : parent.definitions[entry];
      }
    }
  }

  /** Steps into an optional field, where the entries that meet a null end. */
  void dropNulls(Entries parent, boolean[] nulls) {
    borrow(parent);
    definition++;
    rows = ownRows = Scratch.atLeast(ownRows, reached);
    definitions = ownDefinitions = Scratch.atLeast(ownDefinitions, size);
    int kept = 0;
    for (int entry = 0, next = 0; entry < size; entry++) {
      if (parent.reaches(entry)) {
        // No branch on the flag, because nulls fall unpredictably.
        int row = parent.rows[next++];
        int present = nulls[row] ? 0 : 1;
        definitions[entry] = parent.definition + present;
        rows[kept] = row;
        kept += present;
      } else {
        definitions[entry] = parent.definitions[entry];
      }
    }
    reached = kept;
  }

  /** Steps from lists to their elements: an entry for each, and one that ends for an empty list. */
  void expand(Entries parent, ListVector lists) {
    definition = parent.definition + 1;
    repetition = parent.repetition + 1;
    int elements = countElements(parent, lists);
    int capacity = Math.addExact(parent.size, elements);
    rows = ownRows = Scratch.atLeast(ownRows, elements);
    definitions = ownDefinitions = Scratch.atLeast(ownDefinitions, capacity);
    repetitions = ownRepetitions = Scratch.atLeast(ownRepetitions, capacity);
    Arrays.fill(definitions, 0, capacity, definition);
    Arrays.fill(repetitions, 0, capacity, repetition);
    size = reached = 0;
    for (int entry = 0, next = 0; entry < parent.size; entry++) {
      repetitions[size] = parent.repetition == 0 ? 0 : parent.repetitions[entry];
      if (parent.reaches(entry)) {
        int row = parent.rows[next++];
        addList(lists.starts()[row], lists.ends()[row]);
      } else {
        definitions[size++] = parent.definitions[entry];
      }
    }
  }

  private void addList(int start, int end) {
    if (start == end) {
      definitions[size++] = definition - 1;
    }
    for (int element = start; element < end; element++) {
      rows[reached++] = element;
    }
    size += end - start;
  }

  private static int countElements(Entries parent, ListVector lists) {
    long count = 0;
    for (int i = 0; i < parent.reached; i++) {
      count += lists.ends()[parent.rows[i]] - lists.starts()[parent.rows[i]];
    }
    return Math.toIntExact(count);
  }

  private void borrow(Entries parent) {
    size = parent.size;
    rows = parent.rows;
    reached = parent.reached;
    definition = parent.definition;
    definitions = parent.definitions;
    repetition = parent.repetition;
    repetitions = parent.repetitions;
  }
}
