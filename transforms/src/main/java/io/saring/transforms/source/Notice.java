package io.saring.transforms.source;

/** A file that was seen but not stored, and why. */
public record Notice(String path, Level level, String reason) {
  public enum Level {
    /** A later run will take it. */
    WAITING,
    /** No run will take it until a person acts. */
    REFUSED,
    /** The source would not give it. */
    FAILED
  }
}
