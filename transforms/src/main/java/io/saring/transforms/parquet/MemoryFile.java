package io.saring.transforms.parquet;

import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Lets parquet-java write to a {@link ByteSink}. */
final class MemoryFile extends PositionOutputStream implements OutputFile {
  private final ByteSink bytes;

  MemoryFile(ByteSink bytes) {
    this.bytes = bytes;
  }

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  @Override
  public long getPos() {
    return bytes.size();
  }

  @Override
  public void write(int value) {
    bytes.putByte(value);
  }

  @Override
  public void write(byte[] source, int from, int length) {
    bytes.put(source, from, length);
  }
}
