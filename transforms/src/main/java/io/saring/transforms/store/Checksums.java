package io.saring.transforms.store;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import org.apache.commons.io.IOUtils;

/** SHA-256 of stored bytes. */
public final class Checksums {
  /** Small enough to stay in the processor's cache between reading, hashing and writing. */
  private static final int BUFFER_BYTES = 1 << 18;

  private Checksums() {}

  /** The checksum of at most the first {@code length} bytes of an object. */
  public static String of(Store store, String key, long length) throws IOException {
    try (InputStream bytes = Channels.newInputStream(store.open(key))) {
      return copy(bytes, length, OutputStream.nullOutputStream());
    }
  }

  /** Copies at most {@code length} bytes and returns their checksum. */
  public static String copy(InputStream from, long length, OutputStream to) throws IOException {
    HashingInputStream hashed = new HashingInputStream(Hashing.sha256(), from);
    IOUtils.copyLarge(hashed, to, 0, length, new byte[(int) Math.min(BUFFER_BYTES, length + 1)]);
    return hashed.hash().toString();
  }
}
