package io.saring.schemas.expr;

import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.type.Type;

/** Three-valued AND, OR and NOT, and the tests that are never null. */
final class Logic {
  private Logic() {}

  static Node connect(Arguments arguments) {
    long decisive = arguments.name().equals("or") ? 1 : 0;
    return arguments.allAs(Type.BOOLEAN).returning(Type.BOOLEAN, call -> connect(call, decisive));
  }

  static Node not(Arguments arguments) {
    return arguments
        .allAs(Type.BOOLEAN)
        .returning(
            Type.BOOLEAN, call -> new LongVector(call.size(), mark(call, 0, 0), call.nulls()));
  }

  static Node test(Arguments arguments) {
    if (arguments.name().equals("is null")) {
      return arguments.returning(Type.BOOLEAN, Logic::isNull);
    }
    long wanted = arguments.name().equals("is true") ? 1 : 0;
    return arguments
        .allAs(Type.BOOLEAN)
        .returning(Type.BOOLEAN, call -> new LongVector(call.size(), mark(call, 0, wanted), null));
  }

  /** One decisive operand settles a row, whatever the others are and even if they failed. */
  private static Vector connect(Call call, long decisive) {
    int size = call.size();
    long[] out = mark(call, 0, decisive);
    for (int i = 1; i < call.count(); i++) {
      mark(call, i, decisive, out);
    }
    boolean[] anyNull = call.nulls();
    boolean[] unknown = anyNull == null ? null : new boolean[size];
    if (anyNull != null && unknown != null) {
      for (int row = 0; row < size; row++) {
        unknown[row] = anyNull[row] && out[row] == 0;
      }
      for (int i = 0; i < call.count(); i++) {
        call.keepFailures(i, row -> unknown[row]);
      }
    }
    for (int row = 0; row < size; row++) {
      out[row] ^= decisive ^ 1;
    }
    return new LongVector(size, out, unknown);
  }

  private static long[] mark(Call call, int operand, long wanted) {
    long[] marks = new long[call.size()];
    mark(call, operand, wanted, marks);
    return marks;
  }

  /** Sets the mark of each row where a boolean operand has the wanted value. */
  private static void mark(Call call, int operand, long wanted, long[] marks) {
    LongVector vector = (LongVector) call.operand(operand);
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    int mask = Vectors.rowMask(vector);
    for (int row = 0; row < marks.length; row++) {
      marks[row] |= nulls != null && nulls[row & mask] ? 0 : values[row & mask] ^ wanted ^ 1;
    }
  }

  private static Vector isNull(Call call) {
    long[] out = new long[call.size()];
    boolean[] nulls = call.nulls();
    for (int row = 0; nulls != null && row < out.length; row++) {
      out[row] = nulls[row] ? 1 : 0;
    }
    return new LongVector(out.length, out, null);
  }
}
