package io.saring.schemas.text;

/** A value that its type cannot hold. The message is worded to follow the value. */
public final class Unfit extends Exception {
  private final String problem;

  public Unfit(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  public String problem() {
    return problem;
  }
}
