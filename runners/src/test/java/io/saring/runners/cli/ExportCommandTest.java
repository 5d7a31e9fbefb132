package io.saring.runners.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
  @TempDir Path home;
  private String pipeline;
  private final StringWriter said = new StringWriter();

  @BeforeEach
  void loadRows() throws IOException {
    pipeline =
        Files.writeString(
                home.resolve("pipeline.yaml"),
                "name: t\nsource: {files: in.csv}\ncontract: {columns: {id: int}}\n")
            .toString();
    Files.writeString(
        home.resolve("in.csv"),
        IntStream.range(0, 100_000).mapToObj(i -> i + "\n").collect(joining("", "id\n", "")));
    assertThat(saring("run", pipeline)).isZero();
  }

  private int saring(String... arguments) {
    said.getBuffer().setLength(0);
    PrintWriter both = new PrintWriter(said, true);
    return Saring.execute(arguments, both, both);
  }

  @Test
  void theEndingGivesTheFormatAndJsonTheCount() throws IOException {
    Path file = home.resolve("t.jsonl");
    assertThat(saring("export", pipeline, "--output", file.toString(), "--json")).isZero();
    assertThat(said.toString().strip()).isEqualTo("{\"rows\":100000}");
    assertThat(Files.readAllLines(file)).hasSize(100_000).startsWith("{\"id\":0}");

    assertThat(saring("export", pipeline, "--json")).isEqualTo(Exit.WRONG_USAGE);
    assertThat(said.toString()).contains("needs --output");
  }

  @Test
  void aClosedPipeEndsQuietly() throws Exception {
    Path errors = home.resolve("errors.txt");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Saring.class.getName(),
                "export",
                pipeline)
            .redirectError(errors.toFile())
            .start();
    try (var rows = process.inputReader()) {
      assertThat(rows.readLine()).isEqualTo("id");
    }
    assertThat(process.waitFor()).isZero();
    assertThat(Files.readString(errors)).doesNotContain("saring:", "Exception");
  }
}
