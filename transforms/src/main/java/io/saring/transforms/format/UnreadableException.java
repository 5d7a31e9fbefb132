package io.saring.transforms.format;

/** A delivery cannot be read as a whole. This is about its bytes, never about the store. */
public final class UnreadableException extends Exception {
  private final String reason;

  public UnreadableException(String reason) {
    super(reason);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
