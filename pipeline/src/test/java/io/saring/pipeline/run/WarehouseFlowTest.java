package io.saring.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.pipeline.Project;
import io.saring.transforms.source.Notice;
import io.saring.transforms.warehouse.Postgres;
import io.saring.transforms.warehouse.Warehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From daily files to SQL, on both databases. */
class WarehouseFlowTest {
  private static final String HEADER = "id,day,state,total\n";
  private static final String ORDERS =
      """
      source: {files: "in/{file_day}.csv"}
      contract:
        columns: {id: long, day: date, state: {type: string, value: lower(state)}, total: "decimal(12,2)"}
        skip: state = 'cancelled'
      partition: {day: day}
      """;
  private static final String DAILY =
      "SELECT day, n, CAST(revenue * 100 AS INTEGER) FROM daily ORDER BY 1";

  @TempDir Path home;
  private String url;

  private String warehouse(String database) throws Exception {
    url =
        database.equals("sqlite")
            ? "jdbc:sqlite:" + home.resolve("warehouse.db")
            : Project.newPostgresUrl();
    return "warehouse: {url: \""
        + url
        + "\", summaries: {daily: \"SELECT day, count(*) AS n, sum(total) AS revenue FROM t GROUP BY day\"}}\n";
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgresql"})
  void cancellationsAndAnAddedColumnReachTheTableAndItsSummary(String database) throws Exception {
    String settings = "key: id\n" + warehouse(database);
    Project project =
        new Project(home, ORDERS + settings)
            .write(
                "in/2026-01-05.csv",
                HEADER
                    + "1,2026-01-05,Sent,10.25\n2,2026-01-05,new,20.50\n3,2026-01-05,CANCELLED,1\n");
    project.run();
    assertThat(Project.query(url, DAILY)).isEqualTo("2026-01-05|2|3075");

    Summary second =
        project
            .write(
                "in/2026-01-06.csv", HEADER + "2,2026-01-05,cancelled,20.50\n4,2026-01-06,new,7\n")
            .run();
    assertThat(Project.query(url, DAILY)).isEqualTo("2026-01-05|1|1025; 2026-01-06|1|700");
    assertThat(second.warehouse()).isEqualTo(new Warehouse.Result("t", 1, 1, false));
    assertThat(project.launcher().compact().warehouse().rowsWritten()).isZero();

    project
        .define(ORDERS.replace("id: long", "id: long, off: {type: int, default: 3}") + settings)
        .run();
    assertThat(Project.query(url, "SELECT id, state, off FROM t ORDER BY id"))
        .isEqualTo("1|sent|3; 4|new|3");
    Project.query(url, "DROP TABLE t");
    project.run();
    assertThat(Project.query(url, "SELECT count(*) FROM t")).isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqlite", "postgresql"})
  void lateAndTiedRowsLeaveTheRightVersion(String database) throws Exception {
    Project project = new Project(home, ORDERS + "key: id\norder_by: day\n" + warehouse(database));
    project
        .write(
            "in/2026-01-05.csv",
            HEADER + "1,2026-01-02,new,1\n1,2026-01-01,old,1\n2,2026-01-01,first,1\n")
        .run();
    project.write("in/2026-01-06.csv", HEADER + "1,2025-12-31,older,1\n2,2026-01-01,tie,1\n").run();
    assertThat(Project.query(url, "SELECT id, state FROM t ORDER BY id")).isEqualTo("1|new; 2|tie");
  }

  @Test
  void theLakeCommitsDuringAnOutageAndTheNextRunCatchesUp() throws Exception {
    Project project =
        new Project(home, ORDERS + warehouse("postgresql"))
            .write("in/2026-01-05.csv", HEADER + "1,2026-01-05,new,1\n");
    project.run();
    Postgres.shared().stop();
    try {
      Summary summary = project.write("in/2026-01-05.csv", HEADER + "2,2026-01-05,new,2\n").run();
      assertThat(summary.notices())
          .singleElement()
          .satisfies(notice -> assertThat(notice.level()).isEqualTo(Notice.Level.FAILED))
          .asString()
          .doesNotContain(Postgres.PASSWORD);
      assertThat(project.curated("id")).isEqualTo("2");
    } finally {
      Postgres.shared().start();
    }
    project.run();
    assertThat(Project.query(url, "SELECT id FROM t")).isEqualTo("2");
  }
}
