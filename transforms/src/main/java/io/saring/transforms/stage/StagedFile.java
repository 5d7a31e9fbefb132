package io.saring.transforms.stage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.beam.sdk.coders.AtomicCoder;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.StringUtf8Coder;
import org.jspecify.annotations.Nullable;

/** A whole file, encoded and ready to be written. Its key is unique to its content. */
public final class StagedFile {
  static final Coder<StagedFile> CODER = new FileCoder();

  final String key;
  final byte[] bytes;

  StagedFile(String key, byte[] bytes) {
    this.key = key;
    this.bytes = bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StagedFile file
        && key.equals(file.key)
        && Arrays.equals(bytes, file.bytes);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  private static final class FileCoder extends AtomicCoder<StagedFile> {
    @Override
    public void encode(StagedFile file, OutputStream out) throws IOException {
      StringUtf8Coder.of().encode(file.key, out);
      ByteArrayCoder.of().encode(file.bytes, out);
    }

    @Override
    public StagedFile decode(InputStream in) throws IOException {
      return new StagedFile(StringUtf8Coder.of().decode(in), ByteArrayCoder.of().decode(in));
    }

    @Override
    public boolean consistentWithEquals() {
      return true;
    }
  }
}
