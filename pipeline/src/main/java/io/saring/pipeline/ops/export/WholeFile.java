package io.saring.pipeline.ops.export;

import static java.util.Objects.requireNonNull;

import io.saring.schemas.UsageException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** A file that is written under a hidden name, and takes its own only once it is complete. */
final class WholeFile implements Closeable {
  private final Path target;
  private final Path draft;
  private final FileChannel channel;

  WholeFile(Path file) throws IOException {
    target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path folder = requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      throw new UsageException("the folder of --output " + file + " does not exist. Create it.");
    }
    // Not createTempFile, whose files only their owner can read.
    draft =
        folder.resolve(
            ".export-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    channel = FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    draft.toFile().deleteOnExit();
  }

  OutputStream stream() throws IOException {
    // Before the first row, so that what replaces a private file is never less private.
    PosixFileAttributeView mode = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (mode != null && Files.exists(target)) {
      mode.setPermissions(Files.getPosixFilePermissions(target));
    }
    return Channels.newOutputStream(channel);
  }

  void publish() throws IOException {
    channel.force(true);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(draft);
    }
  }
}
