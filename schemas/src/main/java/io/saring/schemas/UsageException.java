package io.saring.schemas;

/** The command or the pipeline file is wrong. The message names the place, cause and fix. */
public final class UsageException extends RuntimeException {
  public UsageException(String message) {
    super(message);
  }
}
