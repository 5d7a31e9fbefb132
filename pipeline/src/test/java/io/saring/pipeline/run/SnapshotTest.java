package io.saring.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.pipeline.Project;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deliveries that each are the whole table. */
class SnapshotTest {
  private static final String PLAIN =
      "source: {files: \"in/{day}.csv\"}\ncontract: {columns: {id: int, n: int}}\nsnapshot: true\n";

  @TempDir Path home;

  private static Summary deliver(Project project, int day, String rows) throws IOException {
    return project.write("in/2026-01-0" + day + ".csv", "id,n\n" + rows).run();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "key: id"})
  void anEmptyOrOlderSnapshotNeverWipesOrRegressesTheTable(String key) throws IOException {
    Project project = new Project(home, PLAIN + key);
    deliver(project, 1, "1,1\n2,1\n");
    deliver(project, 3, "2,3\n3,3\n");
    assertThat(deliver(project, 2, "9,2\n").notes())
        .singleElement()
        .asString()
        .contains("a newer delivery");
    assertThat(deliver(project, 4, "").holds())
        .singleElement()
        .asString()
        .contains("would empty the table");
    assertThat(project.curated("*")).isEqualTo("2|3; 3|3");
    project.rebuild();
    assertThat(project.curated("*")).isEqualTo("2|3; 3|3");

    assertThat(deliver(project, 5, "1,1\n2,1\n").held()).isZero();
    assertThat(project.curated("*")).isEqualTo("1|1; 2|1");
    project.launcher().retract("2026-01-05.csv");
    assertThat(project.curated("*")).isEqualTo("2|3; 3|3");
  }

  @Test
  void withoutAKeyRejectsHoldASnapshotUnlessMaxRejectsIsSet() throws IOException {
    Project project = new Project(home, PLAIN);
    deliver(project, 1, "1,1\n");
    assertThat(deliver(project, 2, "1,x\n2,2\n3,2\n").held()).isOne();
    assertThat(project.curated("id")).isEqualTo("1");
    assertThat(project.define(PLAIN + "max_rejects: 1").run().held()).isZero();
    assertThat(project.curated("id")).isEqualTo("2; 3");
  }

  @Test
  void withAKeyRejectedKeysKeepTheirOldRowsForAsLongAsTheyAreRejected() throws IOException {
    Project project = new Project(home, PLAIN + "key: id");
    deliver(project, 1, "1,1\n2,1\n3,1\n");
    deliver(project, 2, "1,x\n3,2\n4,2\n");
    assertThat(project.curated("*")).isEqualTo("1|1; 3|2; 4|2");
    // Key 2 was gone in between, so its old row stays gone.
    deliver(project, 3, "1,x\n2,x\n3,x\n5,3\n6,3\n7,3\n");
    String rows = "1|1; 3|2; 5|3; 6|3; 7|3";
    assertThat(project.curated("*")).isEqualTo(rows);
    project.launcher().compact();
    project.rebuild();
    assertThat(project.curated("*")).isEqualTo(rows);
    assertThat(project.quarantine("line")).isEqualTo("2; 3; 4");

    assertThat(deliver(project, 4, "torn\n5,4\n6,4\n").holds())
        .singleElement()
        .asString()
        .contains("without a readable key");
    deliver(project, 5, "1,5\n");
    assertThat(project.curated("*")).isEqualTo("1|5");
    assertThat(project.files("changes")).hasSize(1);
  }

  @Test
  void aRejectedKeyFallsBackToAnOlderVersionWhenTheOneBetweenIsRetracted() throws IOException {
    Project project = new Project(home, PLAIN + "key: id");
    deliver(project, 1, "1,1\n");
    deliver(project, 1, "1,2\n");
    deliver(project, 1, "1,x\n2,3\n");
    project.launcher().retract("2");
    assertThat(project.curated("*")).isEqualTo("1|1; 2|3");
  }
}
