package io.saring.schemas.block;

import org.jspecify.annotations.Nullable;

/** Work on the null flags of vectors, where a null array means that no flag is set. */
public final class Masks {
  private Masks() {}

  public static boolean @Nullable [] take(boolean @Nullable [] flags, int[] rows, int count) {
    if (flags == null) {
      return null;
    }
    boolean[] taken = new boolean[count];
    for (int i = 0; i < count; i++) {
      taken[i] = flags[rows[i]];
    }
    return taken;
  }

  public static int[] take(int[] values, int[] rows, int count) {
    int[] taken = new int[count];
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return taken;
  }
}
