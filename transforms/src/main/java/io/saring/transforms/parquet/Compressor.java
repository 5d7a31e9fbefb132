package io.saring.transforms.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;

/** Compresses pages with zstd, searching for repeats only where some are likely. */
final class Compressor implements AutoCloseable {
  private static final int THOROUGH_LEVEL = 3;

  /** On packed bits, random ids and measurements this is twice as fast, and as small. */
  private static final int FAST_LEVEL = 1;

  private final ZstdCompressCtx zstd = new ZstdCompressCtx();
  private final ByteSink output = new ByteSink();
  private boolean lastPageWasNoise;

  /** Forgets earlier pages, so that a chunk's bytes depend on its values alone. */
  void startChunk() {
    lastPageWasNoise = false;
  }

  /** The result is valid until the next call. */
  BytesInput compress(ByteSink page, Encoding encoding) {
    byte[] target = output.reserve(Zstd.compressBound(page.size()));
    zstd.setLevel(encoding == Encoding.PLAIN && !lastPageWasNoise ? THOROUGH_LEVEL : FAST_LEVEL);
    int length = zstd.compressByteArray(target, 0, target.length, page.array(), 0, page.size());
    lastPageWasNoise = length > page.size() * 0.45;
    // Given an array instead, each open file would keep a copy of its largest page for checksums.
    return BytesInput.from(ByteBuffer.wrap(target, 0, length));
  }

  @Override
  public void close() {
    zstd.close();
  }
}
