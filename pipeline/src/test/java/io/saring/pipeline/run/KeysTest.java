package io.saring.pipeline.run;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.pipeline.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One row for each key. */
class KeysTest {
  private static final String DATED = "source: {files: \"in/{day}.csv\"}\nmax_rejects: 100%\n";
  private static final String ORDERS =
      DATED
          + "contract: {columns: {id: int, state: string, n: int}, skip: state = 'gone'}\nkey: id\npartition: {state: state}\n";

  @TempDir Path home;

  private static Project deliver(Project project, int day, String rows) throws IOException {
    project.write("in/2026-01-0" + day + ".csv", "id,state,n\n" + rows).run();
    return project;
  }

  @Test
  void aKeyMovesBetweenPartitionsAndOnlyItsFilesAreRewritten() throws IOException {
    Project project = deliver(new Project(home, ORDERS), 1, "1,new,1\n2,new,2\n3,paid,3\n");
    String untouched = project.files("curated/t").get(1);
    deliver(project, 2, "1,sent,10\n");
    assertThat(project.curated("id, state, n")).isEqualTo("1|sent|10; 2|new|2; 3|paid|3");
    assertThat(project.files("curated/t")).contains(untouched).hasSize(3);
  }

  @Test
  void theLaterFileDateWinsOverTheLaterDeliveryAndTheLaterRecordOverTheEarlier()
      throws IOException {
    Project project = deliver(new Project(home, ORDERS), 2, "1,z,1\n1,a,2\n");
    deliver(project, 1, "1,late,0\n2,late,0\n");
    assertThat(project.curated("id, state")).isEqualTo("1|a; 2|late");
  }

  @Test
  void skipRemovesItsKeyAndAQuarantinedUpdateDoesNot() throws IOException {
    Project project = deliver(new Project(home, ORDERS), 1, "1,new,1\n2,new,2\n3,new,3\n");
    deliver(project, 2, "1,gone,oops\n2,paid,oops\n3x,gone,1\n,gone,1\n");
    assertThat(project.curated("id, state")).isEqualTo("2|new; 3|new");
    assertThat(project.quarantine("line")).isEqualTo("3; 4");
    assertThat(deliver(project, 3, "1,back,1\n").curated("id")).isEqualTo("1; 2; 3");
  }

  @Test
  void aCorrectedFileBringsOlderRowsBack() throws IOException {
    Project project =
        deliver(
            deliver(new Project(home, ORDERS), 1, "1,new,1\n2,new,2\n"),
            2,
            "1,paid,1\n2,gone,2\n3,new,3\n");
    project.launcher().compact();
    assertThat(deliver(project, 2, "4,new,4\n").curated("id, state"))
        .isEqualTo("1|new; 2|new; 4|new");
  }

  @Test
  void otherBytesWithoutADateAreAppliedOnTop() throws IOException {
    Project project = new Project(home, ORDERS.replace("{day}", "export"));
    for (String rows : List.of("1,a,1\n2,a,1\n", "1,b,1\n", "1,a,1\n2,a,1\n", "3,c,1\n")) {
      assertThat(project.write("in/export.csv", "id,state,n\n" + rows).run().held()).isZero();
    }
    assertThat(project.curated("id, state")).isEqualTo("1|a; 2|a; 3|c");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "string; ab; b; a",
        "double; -0.5; 2; -1e9",
        "decimal(30,2); -1.5; 99999999999999999999; -99999999999999999999",
        "timestamp; 1969-01-01; 2026-01-01 10:00; 1900-01-01"
      })
  void theGreatestOrderWinsAndNullIsTheLeast(
      String type, String middle, String greatest, String least) throws IOException {
    Project project =
        new Project(
            home,
            DATED
                + "contract: {columns: {a: string, b: string, v: int, at: {type: \""
                + type
                + "\", optional: true}}}\nkey: [a, b]\norder_by: at\npartition: {a: a}");
    project
        .write(
            "in/2026-01-01.csv",
            "a,b,v,at\nx,yz,1," + greatest + "\nx,yz,2," + middle + "\nxy,z,3," + least + "\n")
        .run();
    project
        .write(
            "in/2026-01-02.csv",
            "a,b,v,at\nx,yz,4," + least + "\nxy,z,5,\nxy," + "z".repeat(300) + ",6,\n")
        .run();
    assertThat(project.curated("v")).isEqualTo("1; 3; 6");
    project
        .write(
            "in/2026-01-03.csv",
            "a,b,v,at\nx,yz,7,"
                + greatest
                + "\nxy,z,8,"
                + middle
                + "\nxy,"
                + "z".repeat(300)
                + ",9,\n")
        .run();
    assertThat(project.curated("v")).isEqualTo("7; 8; 9");
  }

  @Test
  void anAddedColumnAlsoReachesRowsThatComeBackLater() throws IOException {
    Project project = deliver(deliver(new Project(home, ORDERS), 1, "1,new,1\n"), 2, "1,paid,1\n");
    project.define(
        ORDERS
            .replace("id: int", "id: long")
            .replace("n: int", "n: int, off: {type: int, default: 5}"));
    assertThat(deliver(project, 2, "2,new,2\n").curated("id, state, off"))
        .isEqualTo("1|new|5; 2|new|5");
  }

  @Test
  void theLaterRecordWinsOnOneLineOfJsonAtAnySliceSize() throws IOException {
    Project project =
        new Project(
            home,
            "source: {files: in/*}\ncontract: {columns: {id: int, n: int}}\nkey: id\npartition: {part: n % 7}");
    project.sliceBytes = 100;
    project
        .write(
            "in/a.json",
            IntStream.range(0, 100)
                .mapToObj(n -> "{\"id\":" + n % 30 + ",\"n\":" + n + "}")
                .collect(joining(",", "[", "]")))
        .run();
    assertThat(project.curated("count(*), min(n)")).isEqualTo("30|70");
  }

  @Test
  void aFoldTooLargeForMemoryAgreesWithDuckDb() throws IOException {
    Project project =
        new Project(
            home,
            DATED
                + "contract: {columns: {id: string, n: int, at: int}}\nkey: id\norder_by: at\npartition: {part: n % 3}");
    Random random = new Random(5);
    StringBuilder text = new StringBuilder("id,n,at\n");
    for (int n = 0; n < 400_000; n++) {
      text.append("k".repeat(170))
          .append(random.nextInt(150_000))
          .append(',')
          .append(n)
          .append(',')
          .append(random.nextInt(4))
          .append('\n');
    }
    project.sliceBytes = 8 << 20;
    project.write("in/2026-01-01.csv", text.toString()).run();
    assertThat(project.curated("count(*), sum(n)"))
        .isEqualTo(
            Project.query(
                "SELECT count(*), sum(n) FROM (FROM '"
                    + home
                    + "/in/*.csv' QUALIFY row_number() OVER (PARTITION BY id ORDER BY \"at\" DESC, n DESC) = 1)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "key: ib; Did you mean \"id\"",
        "key: note; may be null",
        "key: x; cannot be part of a key",
        "order_by: id; needs a key",
        "key: [id, ID]; twice"
      })
  void aKeyThatCannotWorkIsRefused(String setting, String message) throws IOException {
    Project project =
        new Project(
            home,
            DATED
                + "contract: {columns: {id: int, x: double, note: {type: string, optional: true}}}\n"
                + setting);
    assertThatThrownBy(project::pipeline).hasMessageContainingAll("pipeline.yaml:6", message);
  }
}
