package io.saring.transforms.parquet;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses pages without Hadoop's codecs, which are slow to load. */
final class Decompressor implements AutoCloseable {
  private static final int FAILED = -1;
  private static final int HADOOP_HEADER = 2 * Integer.BYTES;

  private @Nullable ZstdDecompressCtx zstd;

  /** Fills exactly the first {@code size} bytes of {@code out}. */
  void expand(CompressionCodec codec, PageBytes page, byte[] out, int size)
      throws BadParquetException {
    byte[] data = page.data;
    int from = page.position();
    int length = page.remaining();
    int written =
        switch (codec) {
          case ZSTD -> zstd(data, from, length, out, size);
          case SNAPPY -> snappy(data, from, length, out, size);
          case GZIP -> gzip(data, from, length, out, size);
          case LZ4_RAW -> Lz4.raw(data, from, length, out, 0, size);
          case LZ4 -> Lz4.framedOrRaw(data, from, length, out, size);
          default ->
              throw new BadParquetException(
                  "the Parquet file is compressed with "
                      + codec
                      + ", which Saring cannot read. Write it with zstd, snappy, gzip or lz4.");
        };
    if (written != size) {
      throw BadParquetException.damaged("a page does not decompress to its stated size");
    }
  }

  private int zstd(byte[] data, int from, int length, byte[] out, int size) {
    if (zstd == null) {
      zstd = new ZstdDecompressCtx();
    }
    try {
      return zstd.decompressByteArray(out, 0, size, data, from, length);
    } catch (ZstdException e) {
      return FAILED;
    }
  }

  private static int snappy(byte[] data, int from, int length, byte[] out, int size) {
    try {
      // The native code writes as much as the data claims, whatever the array holds.
      return Snappy.uncompressedLength(data, from, length) == size
          ? Snappy.uncompress(data, from, length, out, 0)
          : FAILED;
    } catch (IOException e) {
      return FAILED;
    }
  }

  private static int gzip(byte[] data, int from, int length, byte[] out, int size) {
    try (InputStream plain =
        new GZIPInputStream(new ByteArrayInputStream(data, from, length), 1 << 14)) {
      int written = plain.readNBytes(out, 0, size);
      return plain.read() < 0 ? written : FAILED;
    } catch (IOException e) {
      return FAILED;
    }
  }

  /** A class of its own, so that the library loads only for files that need it. */
  private static final class Lz4 {
    private Lz4() {}

    static int raw(byte[] data, int from, int length, byte[] out, int at, int size) {
      try {
        return new Lz4Decompressor().decompress(data, from, length, out, at, size);
      } catch (MalformedInputException e) {
        return FAILED;
      }
    }

    /** Hadoop puts two lengths before each block; old C++ writers used this name without them. */
    static int framedOrRaw(byte[] data, int from, int length, byte[] out, int size) {
      ByteBuffer frames = ByteBuffer.wrap(data, from, length);
      int written = 0;
      while (frames.remaining() >= HADOOP_HEADER) {
        int plain = frames.getInt();
        int packed = frames.getInt();
        if ((plain | packed) < 0
            || plain > size - written
            || packed > frames.remaining()
            || raw(data, frames.position(), packed, out, written, plain) != plain) {
          break;
        }
        written += plain;
        frames.position(frames.position() + packed);
      }
      return written == size ? written : raw(data, from, length, out, 0, size);
    }
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
    }
  }
}
