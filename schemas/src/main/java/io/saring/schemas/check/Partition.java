package io.saring.schemas.check;

/**
 * The accepted rows {@code rows[from..to)} of a block, which share a folder such as {@code a=1/}.
 */
public record Partition(String folder, int[] rows, int from, int to) {
  public int size() {
    return to - from;
  }
}
