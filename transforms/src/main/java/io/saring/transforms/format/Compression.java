package io.saring.transforms.format;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** The wrapping of a file, as its name gives it. */
public enum Compression {
  NONE,
  GZIP,
  ZSTD;

  static final String ENDING = "(\\.(gz|gzip|zst|zstd))?";

  public static Compression ofFile(String name) {
    return name.matches("(?is).*\\.gz(ip)?") ? GZIP : name.matches("(?is).*\\.zstd?") ? ZSTD : NONE;
  }

  public InputStream unwrap(InputStream bytes) throws IOException {
    return switch (this) {
      case NONE -> bytes;
      // The JDK's reader takes a damaged second member for the end of the file.
      case GZIP -> new GzipCompressorInputStream(new BufferedInputStream(bytes, 1 << 16), true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(bytes);
    };
  }
}
