package io.saring.schemas.expr;

import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A typed expression that can be evaluated. Two conventions hold between nodes: a vector of one row
 * stands for that value on every row, and a wide decimal is a {@link LongVector} while it fits one.
 */
sealed interface Node {
  int NO_COLUMN = -1;
  int MANY_COLUMNS = -2;

  /** BETWEEN, NULLIF and CASE repeat an operand, so nesting them multiplies the work. */
  int MAX_STEPS = 100_000;

  /** Each row of a failure is null in the values. */
  record Result(Vector values, List<Failure> failures) {}

  /** Computes an operation for all rows of a call. */
  interface Kernel {
    Vector apply(Call call);
  }

  Type type();

  Result evaluate(int size, IntFunction<Vector> columns);

  /** The index of the one column that it reads, or {@link #NO_COLUMN} or {@link #MANY_COLUMNS}. */
  int column();

  default int steps() {
    return 1;
  }

  /** Whether it is NULL or a string literal, which takes the type of what it meets. */
  default boolean adapts() {
    return false;
  }

  /** An operation, or its value if the operands are constant. The name appears in faults. */
  static Node of(String name, Type type, List<Node> operands, Kernel kernel) {
    int column = NO_COLUMN;
    long steps = 1;
    for (Node operand : operands) {
      steps += operand.steps();
      if (operand.column() != NO_COLUMN) {
        column =
            column == NO_COLUMN || column == operand.column() ? operand.column() : MANY_COLUMNS;
      }
    }
    if (steps > MAX_STEPS) {
      throw new IllegalArgumentException(
          "the expression takes more than " + MAX_STEPS + " steps for each row. Split it up.");
    }
    Operation operation = new Operation(name, type, operands, kernel, column, (int) steps);
    if (column != NO_COLUMN) {
      return operation;
    }
    Result result = operation.evaluate(1, List.<Vector>of()::get);
    if (!result.failures().isEmpty()) {
      throw new IllegalArgumentException(
          "the constant " + result.failures().get(0).message().apply(0) + ".");
    }
    return new Constant(type, Vectors.narrowed(result.values().flat()), false);
  }

  record Column(Type type, int column) implements Node {
    @Override
    public Result evaluate(int size, IntFunction<Vector> columns) {
      return new Result(columns.apply(column), List.of());
    }
  }

  record Constant(Type type, Vector value, boolean adapts) implements Node {
    @Override
    public Result evaluate(int size, IntFunction<Vector> columns) {
      return new Result(value, List.of());
    }

    @Override
    public int column() {
      return NO_COLUMN;
    }
  }

  record Operation(
      String name, Type type, List<Node> operands, Kernel kernel, int column, int steps)
      implements Node {
    @Override
    public Result evaluate(int size, IntFunction<Vector> columns) {
      if (column >= 0 && columns.apply(column) instanceof DictionaryVector dictionary) {
        return evaluateOncePerValue(dictionary);
      }
      List<Result> inputs = new ArrayList<>();
      for (Node operand : operands) {
        inputs.add(operand.evaluate(size, columns));
      }
      return new Call(this, size, inputs).run();
    }

    private Result evaluateOncePerValue(DictionaryVector dictionary) {
      Vector distinct = dictionary.values();
      Result result = evaluate(distinct.size(), index -> distinct);
      return new Result(
          new DictionaryVector(dictionary.size(), dictionary.ids(), result.values().flat()),
          result.failures().stream().map(failure -> failure.through(dictionary)).toList());
    }
  }
}
