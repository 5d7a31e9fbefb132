package io.saring.schemas.text;

import io.saring.schemas.block.Interner;
import io.saring.schemas.block.LongBuilder;
import io.saring.schemas.block.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a slow parse once per distinct text. */
final class Memo implements TextParser {
  private static final int CAPACITY = 1 << 16;

  /**
   * A file under the wrong contract fails in every column, and each memo would fill for nothing.
   */
  private static final int CAPACITY_FOR_FAILURES = 1 << 10;

  private static final int LONGEST = 200;

  interface SlowParser {
    long read(String strippedText) throws Unfit;
  }

  private final SlowParser slow;
  private final Interner texts = new Interner();
  private int failures;
  private long[] values = new long[64];
  private @Nullable String[] problems = new String[64];

  Memo(SlowParser slow) {
    this.slow = slow;
  }

  @Override
  public @Nullable String parse(byte[] text, int from, int to, VectorBuilder out) {
    if (to - from > LONGEST) {
      return "is far too long for its type";
    }
    if (texts.size() == CAPACITY || failures == CAPACITY_FOR_FAILURES) {
      texts.clear();
      failures = 0;
    }
    int known = texts.size();
    int id = texts.intern(text, from, to);
    if (id == known) {
      remember(id, Blanks.strip(text, from, to));
    }
    if (problems[id] == null) {
      ((LongBuilder) out).add(values[id]);
    }
    return problems[id];
  }

  private void remember(int id, String text) {
    if (id == values.length) {
      values = Arrays.copyOf(values, 2 * id);
      problems = Arrays.copyOf(problems, 2 * id);
    }
    try {
      values[id] = slow.read(text);
      problems[id] = null;
    } catch (Unfit e) {
      problems[id] = e.problem().intern();
      failures++;
    }
  }
}
