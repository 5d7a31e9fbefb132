package io.saring.transforms.format.text;

/**
 * A value that its type cannot hold.
 *
 * @param path where it lies inside a nested value, such as {@code [2].qty}; otherwise empty
 * @param problem the value and what is wrong with it
 */
record Misfit(String path, String problem) {
  Misfit within(String step) {
    return new Misfit(step + path, problem);
  }
}
