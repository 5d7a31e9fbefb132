package io.saring.transforms.store;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Words for a failure of storage, whose exceptions often carry nothing but a path. */
public final class IoErrors {
  private IoErrors() {}

  public static String describe(Throwable failure) {
    Throwable cause =
        failure instanceof UncheckedIOException ? requireNonNull(failure.getCause()) : failure;
    String message = Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    if (cause instanceof FileSystemException path && path.getReason() == null) {
      return message
          + (cause instanceof NoSuchFileException
              ? " does not exist."
              : cause instanceof AccessDeniedException
                  ? ": permission denied. Check its owner and mode."
                  : cause instanceof FileAlreadyExistsException
                      ? " is in the way. Move it."
                      : ": " + cause.getClass().getSimpleName());
    }
    return message;
  }
}
