package io.saring.pipeline.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.pipeline.Project;
import io.saring.schemas.UsageException;
import io.saring.transforms.source.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files a run takes, and how they land. */
class FileSourceTest {
  private static final String CONTRACT = "contract: {columns: {id: int}}\n";

  @TempDir Path home;

  @Test
  void rawIsVerbatimAndReadOnly() throws IOException {
    String text = "\uFEFFid\r\n1\r\n";
    Project project =
        new Project(home, "source: {files: in/**/*.csv}\n" + CONTRACT)
            .write("in/a/x.csv", text)
            .write("in/b/x.csv", "id\n2\n")
            .write("in/.hidden.csv", "id\n3\n");
    project.clock = Clock.fixed(Instant.parse("2026-02-03T23:00:00Z"), ZoneId.of("Asia/Jakarta"));
    project.run();
    assertThat(project.files("raw/t"))
        .containsExactly("landed=2026-02-03/x.csv", "landed=2026-02-03/x~2.csv");
    Path raw = home.resolve("lake/raw/t/landed=2026-02-03/x.csv");
    assertThat(raw).hasBinaryContent(text.getBytes(UTF_8));
    assertThat(Files.getPosixFilePermissions(raw).toString()).doesNotContain("WRITE");
  }

  @Test
  void emptyAndHeaderOnlyFilesAreZeroRows() throws IOException {
    Project project =
        new Project(home, "source: {files: in/*}\n" + CONTRACT)
            .write("in/a.csv", "")
            .write("in/b.csv", "id\n")
            .write("in/c.csv", "id\n")
            .write("in/d.jsonl.gz", "");
    Summary summary = project.run();
    assertThat(List.of(summary.deliveries(), summary.held())).containsExactly(4, 0);
    assertThat(project.files("curated")).isEmpty();
  }

  @Test
  void aMissingFolderIsAMistakeInThePipelineFile() throws IOException {
    assertThatThrownBy(new Project(home, "source: {files: in/*.csv}\n" + CONTRACT)::run)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("does not exist");
  }

  @Test
  void linksAreFollowedAndTheLakeIsNotItsOwnSource() throws IOException {
    Project project =
        new Project(home.resolve("project"), "source: {files: \"**/*.csv\"}\n" + CONTRACT)
            .write("../elsewhere/a.csv", "id\n1\n");
    Files.createSymbolicLink(project.home.resolve("in"), home.resolve("elsewhere"));
    Files.createSymbolicLink(home.resolve("elsewhere/loop"), home.resolve("elsewhere"));
    project.run();
    assertThat(project.run().held()).isZero();
    assertThat(project.curated("id")).isEqualTo("1");
  }

  @Test
  void aLakeInTheSourceFolderDoesNotFeedOnItsOwnFiles() throws IOException {
    Project project =
        new Project(home, "")
            .write(
                "pipeline.yaml",
                "name: t\nlake: .\nsource: {files: \"**/*.{csv,parquet,json}\"}\n" + CONTRACT)
            .write("in/a.csv", "id\n1\n");
    project.run();
    Summary again = project.run();
    assertThat(List.of(again.deliveries(), again.held())).containsExactly(0, 0);
  }

  @Test
  void aGlobThatGainsADateGivesItToTheFilesThatAreStillThere() throws IOException {
    String contract =
        "contract: {columns: {id: int, day: {type: date, optional: true, value: _file_date}}}";
    Project project =
        new Project(home, "source: {files: in/*.csv}\n" + contract)
            .write("in/2026-01-05.csv", "id\n1\n");
    project.run();
    project.define("source: {files: \"in/{day}.csv\"}\n" + contract).run();
    assertThat(project.curated("id, day")).isEqualTo("1|2026-01-05");
    assertThat(project.run().read()).isZero();
  }

  @Test
  void aFileInRawIsRegisteredWhereItLies() throws IOException {
    Project project =
        new Project(home, "source: {files: \"lake/raw/t/day={day}/*.csv\"}\n" + CONTRACT)
            .write("lake/raw/t/day=2026-01-05/a.csv", "id\n1\n");
    project.run();
    assertThat(project.run().read()).isZero();
    project.rebuild();
    assertThat(project.files("raw")).hasSize(1);
    assertThat(project.curated("id")).isEqualTo("1");
  }

  @Test
  void aFileWaitsForItsMarker() throws IOException {
    Project project =
        new Project(home, "source: {files: in/*, ready: .done}\n" + CONTRACT)
            .write("in/a.csv", "id\n1\n");
    assertThat(project.run().notices())
        .extracting(Notice::level)
        .containsExactly(Notice.Level.WAITING);
    assertThat(project.write("in/a.csv.done", "").run().deliveries()).isOne();
    assertThat(project.curated("id")).isEqualTo("1");
  }

  @Test
  void aFileWaitsOutTheQuietPeriod() throws IOException {
    Project project =
        new Project(home, "source: {files: in/*.csv, ready: 5m}\n" + CONTRACT)
            .write("in/a.csv", "id\n1\n");
    assertThat(project.run().read()).isZero();
    project.clock = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(6));
    assertThat(project.run().read()).isOne();
  }

  @Test
  void aFileThatChangesAfterItIsListedWaitsForTheNextRun() throws IOException {
    Project project =
        new Project(home, "source: {files: in/*.csv}\n" + CONTRACT).write("in/a.csv", "id\n1\n");
    Progress writer =
        new Progress() {
          @Override
          public void expect(long moreBytes) {
            assertThatCode(() -> project.write("in/a.csv", "id\n1\n2\n"))
                .doesNotThrowAnyException();
          }

          @Override
          public void advance(long bytes) {}
        };
    Summary summary =
        new Launcher(project.pipeline(), project.runner(), writer, project.clock).run();
    assertThat(summary.notices())
        .extracting(Notice::reason)
        .containsExactly("it changed while it was copied");
    assertThat(project.files("raw")).isEmpty();
    project.run();
    assertThat(project.curated("id")).isEqualTo("1; 2");
  }

  @Test
  void anImpossibleDateInANameStopsOnlyThatFile() throws IOException {
    Project project =
        new Project(home, "source: {files: \"in/{day}.csv\"}\n" + CONTRACT)
            .write("in/2026-02-30.csv", "id\n1\n")
            .write("in/2026-02-28.csv", "id\n2\n");
    assertThat(project.run().notices())
        .extracting(Notice::level)
        .containsExactly(Notice.Level.REFUSED);
    assertThat(project.curated("id")).isEqualTo("2");
  }

  @Test
  void aProjectMayLiveInAFolderWithAnyNameAndMayMove() throws IOException {
    Project project =
        new Project(home.resolve("a [b] {c} *?%20 é"), "source: {files: in/*.csv}\n" + CONTRACT)
            .write("in/a [1].csv", "id\n1\n");
    project.run();
    Project moved = project.copyTo(home.resolve("plain"));
    assertThat(moved.run().read()).isZero();
    assertThat(moved.curated("id")).isEqualTo("1");
  }
}
