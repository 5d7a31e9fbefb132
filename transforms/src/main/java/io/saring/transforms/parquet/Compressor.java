package io.saring.transforms.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;

/** Compresses pages with zstd. */
final class Compressor implements AutoCloseable {
  private static final int PLAIN_LEVEL = 3;

  /** Packed bits hold few repeats to search for, and this level soon gives up on noise. */
  private static final int PACKED_LEVEL = 1;

  private final ZstdCompressCtx zstd = new ZstdCompressCtx();
  private final ByteSink output = new ByteSink();

  /** The result is valid until the next call. */
  BytesInput compress(ByteSink page, Encoding encoding) {
    byte[] target = output.reserve(Zstd.compressBound(page.size()));
    zstd.setLevel(encoding == Encoding.PLAIN ? PLAIN_LEVEL : PACKED_LEVEL);
    int length = zstd.compressByteArray(target, 0, target.length, page.array(), 0, page.size());
    // Given an array instead, each open file would keep a copy of its largest page for checksums.
    return BytesInput.from(ByteBuffer.wrap(target, 0, length));
  }

  @Override
  public void close() {
    zstd.close();
  }
}
