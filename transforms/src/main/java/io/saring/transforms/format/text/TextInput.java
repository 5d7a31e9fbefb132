package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.transforms.format.Compression;
import io.saring.transforms.format.RawObject;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.format.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** A delivery's text as UTF-8 bytes without a byte-order mark. */
final class TextInput {
  private TextInput() {}

  static InputStream open(RawObject raw, ReadOptions options, long offset)
      throws UnreadableException {
    InputStream bytes = raw.open();
    try {
      BOMInputStream marked =
          marked(raw.size() == 0 ? bytes : Compression.ofFile(raw.name()).unwrap(bytes));
      Charset charset = charset(marked, options);
      InputStream text =
          charset.equals(UTF_8)
              ? marked
              : ReaderInputStream.builder()
                  .setReader(new InputStreamReader(marked, charset.newDecoder()))
                  .setCharset(UTF_8)
                  .get();
      text.skipNBytes(offset);
      return text;
    } catch (IOException e) {
      IOUtils.closeQuietly(bytes);
      throw unreadable(e);
    }
  }

  /** Whether reading can start in the middle without reading all that comes before. */
  static boolean isSeekable(RawObject raw, ReadOptions options) throws UnreadableException {
    try (BOMInputStream marked = marked(raw.open())) {
      return Compression.ofFile(raw.name()) == Compression.NONE
          && charset(marked, options).equals(UTF_8);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static UnreadableException unreadable(IOException e) {
    if (e instanceof CharacterCodingException) {
      return new UnreadableException(
          "it has bytes that its encoding does not allow. Correct source.encoding, or ask for the file again.");
    }
    return new UnreadableException(
        "it is cut short, damaged or not compressed as its name says ("
            + Objects.toString(e.getMessage(), "it ends too soon")
            + "). Ask for the file again.");
  }

  private static BOMInputStream marked(InputStream bytes) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(bytes)
        .setByteOrderMarks(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)
        .get();
  }

  private static Charset charset(BOMInputStream marked, ReadOptions options) throws IOException {
    return Charset.forName(marked.hasBOM() ? marked.getBOMCharsetName() : options.encoding());
  }
}
