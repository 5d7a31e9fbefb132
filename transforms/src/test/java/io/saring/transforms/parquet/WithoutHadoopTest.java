package io.saring.transforms.parquet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.type.Field;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loading Hadoop would be a large share of a small run. */
class WithoutHadoopTest {
  @Test
  void aProcessWithoutHadoopWritesTheSameBytesAndReadsThemBack(@TempDir Path folder)
      throws Exception {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> !entry.contains("hadoop-client"))
            .collect(joining(File.pathSeparator));
    Path file = folder.resolve("file.parquet");
    Path errors = folder.resolve("errors.txt");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                classPath,
                Sample.class.getName(),
                file.toString())
            .redirectError(errors.toFile())
            .start();

    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    assertThat(process.inputReader().readLine()).isEqualTo("200 200");
    assertThat(file).hasBinaryContent(Sample.encode());
  }

  static final class Sample {
    private Sample() {}

    public static void main(String[] args) throws IOException {
      try (ParquetDecoder decoder = TestFiles.open(Files.write(Path.of(args[0]), encode()))) {
        System.out.println(Footer.read(decoder.channel()).rows() + " " + decoder.next().size());
      }
    }

    static byte[] encode() {
      Random random = new Random(1);
      RandomColumns columns = new RandomColumns(random);
      List<Field> fields = columns.fields(100, 2);
      return TestFiles.encode(fields, List.of(columns.rows(fields, 200)), random);
    }
  }
}
