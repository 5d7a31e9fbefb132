package io.saring.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import io.saring.pipeline.Crash;
import io.saring.pipeline.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a command at every call to the store in turn. The next run must end with the right rows.
 */
class CrashTest {
  private static final String PIPELINE =
      """
      source: {files: "in/{day}.csv"}
      contract: {columns: {id: int, shop: string, n: int}}
      partition: {shop: shop}
      """;
  private static final String FIRST = "id,shop,n\n1,a,5\n2,b,6\n3,a,x\n";
  private static final String CORRECTED = "id,shop,n\n1,a,50\n2,c,60\n3,a,70\n4,a,y\n";

  @TempDir Path folder;

  interface Command {
    void on(Launcher launcher) throws IOException;
  }

  @Test
  void aFirstLoad() throws IOException {
    Project start =
        new Project(folder.resolve("start"), PIPELINE)
            .write("in/2026-01-05.csv", FIRST)
            .write("in/2026-01-06.csv", "id,shop,n\n9,a,1\n");
    crashEverywhere(start, Launcher::run, Launcher::run, "1|a|5; 2|b|6; 9|a|1", "4|type", 2);
  }

  @Test
  void aReplacement() throws IOException {
    Project start =
        new Project(folder.resolve("start"), PIPELINE).write("in/2026-01-05.csv", FIRST);
    start.run();
    start.write("in/2026-01-05.csv", CORRECTED);
    crashEverywhere(start, Launcher::run, Launcher::run, "1|a|50; 2|c|60; 3|a|70", "5|type", 2);
  }

  @Test
  void aRebuild() throws IOException {
    Project start =
        new Project(folder.resolve("start"), PIPELINE).write("in/2026-01-05.csv", FIRST);
    start.run();
    // A plain run must be enough to finish or forget an interrupted rebuild.
    crashEverywhere(
        start,
        launcher -> launcher.rebuild(Days.ALL, false),
        Launcher::run,
        "1|a|5; 2|b|6",
        "4|type",
        1);
  }

  @Test
  void aKeyedMergeWithAnAddedColumn() throws IOException {
    Project start =
        new Project(folder.resolve("start"), PIPELINE + "key: id")
            .write("in/2026-01-05.csv", FIRST);
    start.run();
    start
        .define(PIPELINE.replace("n: int", "n: int, more: {type: int, default: 0}") + "key: id")
        .write("in/2026-01-06.csv", "id,shop,n\n1,b,7\n");
    crashEverywhere(start, Launcher::run, Launcher::run, "1|b|7; 2|b|6", "4|type", 2);
  }

  @Test
  void aFileThatLandedSurvivesTheCrashAndTheLossOfItsSource() throws IOException {
    Project project = new Project(folder, PIPELINE).write("in/2026-01-05.csv", FIRST);
    Files.createDirectories(
        folder.resolve(
            "lake/ledger/t/.0000000001.json." + ProcessHandle.current().pid() + "/blocker"));
    assertThatThrownBy(project::run).isInstanceOf(IOException.class);
    assertThat(project.curated("id")).isEmpty();

    MoreFiles.deleteRecursively(folder.resolve("lake/ledger"));
    Files.delete(folder.resolve("in/2026-01-05.csv"));
    project.run();

    assertThat(project.curated("id")).isEqualTo("1; 2");
    assertThat(folder.resolve("lake/raw/t/day=2026-01-05/2026-01-05.csv")).hasContent(FIRST);
  }

  private void crashEverywhere(
      Project start, Command command, Command next, String rows, String rejects, int rawFiles)
      throws IOException {
    int calls = 0;
    for (boolean crashed = true; crashed; calls++) {
      Project project = start.copyTo(folder.resolve("at" + calls));
      Crash crash = new Crash(calls);
      try {
        command.on(project.launcher(crash::wrap));
        assertThat(crash.happened()).as("a failure at call %d went unreported", calls).isFalse();
      } catch (IOException | RuntimeException e) {
        assertThat(Throwables.getRootCause(e)).hasMessageContaining("crashed at");
      }
      crashed = crash.happened();
      assertThat(project.curated("count(*) - count(DISTINCT id)"))
          .as("doubles after call %d", calls)
          .isIn("", "0");

      next.on(project.launcher());

      assertThat(project.curated("id, shop, n")).as("after call %d", calls).isEqualTo(rows);
      assertThat(project.quarantine("line, rule")).as("after call %d", calls).isEqualTo(rejects);
      assertThat(project.files("raw")).as("after call %d", calls).hasSize(rawFiles);
    }
    assertThat(calls).isGreaterThan(15);
  }
}
