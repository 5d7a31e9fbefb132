package io.saring.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.pipeline.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds that meet later versions, copies, retractions and rebuilds. */
class HoldHistoriesTest {
  private static final String DATED = "source: {files: \"in/{day}.csv\"}\n";
  private static final String UNDATED = "source: {files: in/*.csv}\n";
  private static final String APPENDED = "source: {files: in/*.csv, on_change: append}\n";
  private static final String ANY = "contract: {columns: {id: int}}\n";
  private static final String SMALL = "contract: {columns: {id: int}, rules: {small: id < 10}}\n";
  private static final String A = "2026-01-01";
  private static final String B = "2026-01-02";

  @TempDir Path home;

  private static Summary deliver(Project project, String name, String ids) throws IOException {
    return project.write("in/" + name + ".csv", "id\n" + ids.replace(' ', '\n') + "\n").run();
  }

  @Nested
  class AHoldThatALaterVersionSettled {
    @Test
    void comesBackWhenARebuildUndoesAMistakenRule() throws IOException {
      Project project = new Project(home, UNDATED + ANY + "key: id");
      deliver(project, A, "10");
      deliver(project, A, "2");
      project.define(UNDATED + SMALL + "key: id").rebuild();
      project.define(UNDATED + ANY + "key: id").rebuild();
      assertThat(project.curated("id")).isEqualTo("2; 10");
    }

    @Test
    void comesBackWhenThatVersionIsRetracted() throws IOException {
      Project project = new Project(home, DATED + SMALL);
      deliver(project, A, "1 10 11");
      deliver(project, A, "2");
      assertThat(project.launcher().retract("2").held()).isOne();
      project.launcher().accept("1");
      assertThat(project.curated("id")).isEqualTo("1");
    }

    @Test
    void staysSettledIfTheFileWentBackToItsPublishedBytes() throws IOException {
      Project project = new Project(home, DATED + SMALL);
      deliver(project, A, "1");
      deliver(project, A, "10");
      deliver(project, A, "1");
      project.define(DATED + ANY).rebuild();
      assertThat(project.curated("id")).isEqualTo("1");
    }
  }

  @Nested
  class AHoldStays {
    @Test
    void whenAnotherAppendedDayGrows() throws IOException {
      Project project = new Project(home, APPENDED + SMALL);
      deliver(project, A, "10");
      deliver(project, A, "2");
      assertThat(deliver(project, A, "2 3").held()).isOne();
      project.define(APPENDED + ANY).run();
      assertThat(project.curated("id")).isEqualTo("2; 3; 10");
    }

    @Test
    void whenAnEmptySnapshotFollowsIt() throws IOException {
      Project project = new Project(home, DATED + SMALL + "snapshot: true");
      deliver(project, A, "10");
      assertThat(deliver(project, B, "").held()).isEqualTo(2);
      project.define(DATED + ANY + "snapshot: true").run();
      assertThat(project.curated("id")).isEqualTo("10");
    }
  }

  @Nested
  class ACopy {
    @Test
    void staysHeldWhenItsOriginalGrows() throws IOException {
      Project project = new Project(home, UNDATED + ANY);
      deliver(project, A, "1");
      deliver(project, B, "1");
      assertThat(deliver(project, A, "1 2").held()).isOne();
      assertThat(project.curated("id")).isEqualTo("1; 2");
    }

    @Test
    void thatGrowsTakesOverOnlyOnceItsOriginalIsRetracted() throws IOException {
      Project project = new Project(home, UNDATED + ANY);
      deliver(project, A, "1");
      Files.delete(home.resolve("in/" + A + ".csv"));
      deliver(project, B, "1");
      project.launcher().retract("2");
      assertThat(deliver(project, B, "1 2").holds())
          .singleElement()
          .asString()
          .contains("starts with the bytes of in/" + A);
      assertThat(project.curated("id")).isEqualTo("1");
      project.launcher().retract("1");
      assertThat(project.curated("id")).isEqualTo("1; 2");
    }

    @Test
    void thatWasAcceptedDoesNotHoldItsOriginalInARebuildByDate() throws IOException {
      Project project = new Project(home, DATED + ANY);
      deliver(project, A, "1");
      deliver(project, B, "1");
      project.launcher().accept("2");
      project.launcher().rebuild(new Days(LocalDate.parse(A), LocalDate.parse(A)), false);
      assertThat(project.curated("id")).isEqualTo("1; 1");
    }

    @Test
    void isFreedAtTheSamePointInARebuild() throws IOException {
      Project project = new Project(home, DATED + ANY);
      deliver(project, A, "1");
      deliver(project, B, "1");
      deliver(project, A, "2");
      deliver(project, A, "1");
      assertThat(project.curated("id")).isEqualTo("1; 2");
      project.rebuild();
      assertThat(project.curated("id")).isEqualTo("1; 2");
    }
  }

  @Test
  void aVersionThatIsPublishedLateIsComparedWithThoseAfterIt() throws IOException {
    Project project = new Project(home, APPENDED + SMALL);
    deliver(project, A, "1 10 11");
    deliver(project, A, "1");
    project.launcher().accept("1");
    assertThat(project.curated("id")).isEqualTo("1");
  }

  @Test
  void aDroppedColumnIsNotTakenForARenameInARebuild() throws IOException {
    String columns = "contract: {columns: {id: int, note: {type: int, optional: true}%s}}";
    Project project = new Project(home, DATED + columns.formatted(", old: int"));
    project.write("in/" + A + ".csv", "id,note,old\n1,1,1\n").run();
    project.write("in/" + B + ".csv", "id,old\n2,2\n").run();
    project.write("in/" + A + ".csv", "id,note,old\n3,3,3\n").run();
    project.define(DATED + columns.formatted("")).launcher().rebuild(Days.ALL, true);
    assertThat(project.curated("id")).isEqualTo("2; 3");
  }

  @Test
  void aRetractionIsUndoneByAcceptingItsNumber() throws IOException {
    Project project = new Project(home, DATED + ANY);
    deliver(project, A, "1");
    deliver(project, A, "2");
    project.launcher().retract("2");
    project.launcher().accept("2");
    assertThat(project.curated("id")).isEqualTo("2");
  }
}
