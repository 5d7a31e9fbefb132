package io.saring.transforms.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages for which parquet-java alone would make up values or allocate gigabytes. */
class DamagedPagesTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          missing booleans     | BOOLEAN    | PLAIN                   | 9          | ff                                     | ends before
          a huge run of flags  | BOOLEAN    | RLE                     | 9          | 05000000 ffffff7f 00                   | ends before
          a negative length    | BYTE_ARRAY | PLAIN                   | 9          | fcffffff                               | ends before
          missing numbers      | INT64      | PLAIN                   | 9          | 0100000000000000                       | does not decode
          an empty run         | INT32      | RLE_DICTIONARY          | 9          | 01 00 00                               | ends before
          a run cut short      | INT32      | RLE_DICTIONARY          | 9          | 01 05 00                               | ends before
          a huge run of ids    | INT32      | RLE_DICTIONARY          | 9          | 00 ffffff7f                            | ends before
          one in a huge page   | INT32      | RLE_DICTIONARY          | 2000000000 | 00 ffffff7f                            | 256 MiB
          ids too wide         | INT32      | RLE_DICTIONARY          | 9          | 21 12 0000000000                       | does not decode
          an unknown id        | INT32      | RLE_DICTIONARY          | 9          | 01 12 01                               | out of range
          too many deltas      | INT64      | DELTA_BINARY_PACKED     | 9          | 8001 04 ffffff7f 00                    | impossible sizes
          those in a huge page | INT64      | DELTA_BINARY_PACKED     | 2000000000 | 8001 04 ffffff7f 00                    | 256 MiB
          a huge block         | INT64      | DELTA_BINARY_PACKED     | 9          | 8080808001 01 09 00                    | impossible sizes
          negative lengths     | BYTE_ARRAY | DELTA_LENGTH_BYTE_ARRAY | 9          | 8001 04 09 01 00 00000000              | impossible length
          a huge prefix        | BYTE_ARRAY | DELTA_BYTE_ARRAY        | 1          | 8001 04 01 feffffff07 8001 04 01 00    | impossible length
          too many suffixes    | BYTE_ARRAY | DELTA_BYTE_ARRAY        | 1          | 8001 04 01 00 8001 04 ffffff7f 00      | impossible sizes
          deltas of text       | BYTE_ARRAY | DELTA_BINARY_PACKED     | 1          | 8001 04 01 00                          | does not decode
          """)
  void areRefusedCheaply(
      String damage,
      org.apache.parquet.format.Type type,
      Encoding encoding,
      int entries,
      String page,
      String message)
      throws BadParquetException {
    Node.Leaf leaf =
        new Node.Leaf(
            Field.required("v", Type.LONG),
            Node.Levels.TOP,
            0,
            new SchemaElement("v").setType(type),
            Meaning.asStored(Type.LONG));
    Allowance allowance = new Allowance();
    ValueFeed feed =
        new ValueFeed(leaf.storedType(), leaf.newReader(allowance), allowance.new Share());
    feed.loadDictionary(bytes("0000000000000000"), 1);
    feed.startPage(encoding, bytes(page), entries);

    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThatThrownBy(() -> feed.read(Math.min(entries, 9)))
        .isInstanceOf(BadParquetException.class)
        .hasMessageContaining(message);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(32 << 20);
  }

  @Test
  void aLastRunMayLackItsPadding() throws BadParquetException {
    int[] ids = new int[2];
    new Runs(bytes("03 0709"), 8, 2, new Allowance().new Share()).read(ids, 0, 2, 9);
    assertThat(ids).containsExactly(7, 9);
  }

  private static PageBytes bytes(String hex) {
    byte[] data = HexFormat.of().parseHex(hex.replace(" ", ""));
    return new PageBytes(data, 0, data.length);
  }
}
