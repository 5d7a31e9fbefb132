package io.saring.transforms.parquet;

import static io.saring.transforms.parquet.TestFiles.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterTest {
  private final byte[] file =
      TestFiles.encode(
          List.of(Field.required("id", Type.LONG)),
          List.of(column(3, i -> (long) i), column(4, i -> (long) i)),
          new Random(1));
  @TempDir Path folder;

  @Test
  void countsTheRowsOfAllRowGroups() throws IOException {
    assertThat(read(file)).isEqualTo(new Footer(7));
  }

  @Test
  void refusesAFileCutAnywhere() {
    for (int length = 0; length < file.length; length++) {
      byte[] cut = Arrays.copyOf(file, length);
      assertThatIOException().isThrownBy(() -> read(cut)).withMessageContaining("PAR1");
    }
  }

  @Test
  void refusesAnotherStart() {
    file[0] = 'X';
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("start with PAR1");
  }

  @Test
  void refusesAFooterLongerThanTheFile() {
    for (byte highest : new byte[] {0x7F, -1}) {
      file[file.length - 5] = highest;
      assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("longer than");
    }
  }

  @Test
  void refusesAFooterThatDoesNotParse() {
    Arrays.fill(file, 4, file.length - Footer.TAIL_BYTES, (byte) 0);
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("does not parse");
  }

  private Footer read(byte[] bytes) throws IOException {
    try (SeekableByteChannel channel =
        Files.newByteChannel(Files.write(folder.resolve("file.parquet"), bytes))) {
      return Footer.read(channel);
    }
  }
}
