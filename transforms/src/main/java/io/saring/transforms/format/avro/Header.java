package io.saring.transforms.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.transforms.format.UnreadableException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.avro.io.BinaryDecoder;

/** What a container file says of itself before its first block. */
final class Header {
  static final int SYNC_BYTES = 16;

  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final int MAX_ENTRY_BYTES = 4 << 20;
  private static final int MAX_ENTRIES = 10_000;

  final String schema;
  final Codec codec;
  final byte[] sync = new byte[SYNC_BYTES];

  /** The decoder must read from the stream without a buffer of its own. */
  Header(InputStream in, BinaryDecoder decoder) throws IOException, UnreadableException {
    byte[] magic = in.readNBytes(MAGIC.length);
    if (!Arrays.equals(magic, Arrays.copyOf(MAGIC, magic.length))) {
      throw new UnreadableException(
          "it does not start as an Avro container file does. Correct source.format, or ask for the file again.");
    }
    String schemaText = null;
    String codecName = "null";
    int entries = 0;
    for (long count; (count = decoder.readLong()) != 0; ) {
      if (count < 0) {
        count = -count;
        length(decoder);
      }
      if (count < 0 || count > MAX_ENTRIES - entries) {
        throw new IOException("it has more than the limit of 10,000 entries");
      }
      for (; count > 0; count--, entries++) {
        switch (text(in, decoder)) {
          case "avro.schema" -> schemaText = text(in, decoder);
          case "avro.codec" -> codecName = text(in, decoder);
          default -> in.skipNBytes(length(decoder));
        }
      }
    }
    decoder.readFixed(sync);
    if (schemaText == null) {
      throw new IOException("it has no schema");
    }
    schema = schemaText;
    codec = Codec.named(codecName);
  }

  private static String text(InputStream in, BinaryDecoder decoder) throws IOException {
    long length = length(decoder);
    if (length > MAX_ENTRY_BYTES) {
      throw new IOException("an entry is longer than the limit of 4 MiB");
    }
    byte[] bytes = in.readNBytes((int) length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return new String(bytes, UTF_8);
  }

  private static long length(BinaryDecoder decoder) throws IOException {
    long length = decoder.readLong();
    if (length < 0) {
      throw new IOException("a length is negative");
    }
    return length;
  }
}
