package io.saring.pipeline.ops.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.pipeline.Project;
import io.saring.pipeline.run.Days;
import io.saring.pipeline.run.Progress;
import io.saring.pipeline.run.Summary;
import io.saring.transforms.ledger.Json;
import io.saring.transforms.table.ShapeChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanTest {
  private static final String HEAD =
      "source: {files: in/*}\nmax_rejects: 100%\npartition: {shop: shop}\n";

  @TempDir Path home;

  private static Plan plan(Project project) throws IOException {
    return Plan.of(project.pipeline(), Days.ALL, Progress.SILENT, project.clock);
  }

  @Test
  void aPlanShowsWhatARebuildThenDoesAndWritesNothing() throws IOException {
    Project project =
        new Project(
                home,
                HEAD
                    + "contract: {columns: {n: int, shop: string, old: int}, rules: {small: n < 10}}")
            .write("in/a.csv", "n,shop,old\n1,a,0\n2,b,0\n50,a,0\n60,b,0\n500,b,0\nx,a,0\n");
    project.run();
    project.define(
        HEAD
            + "contract: {columns: {n: long, shop: string}, rules: {small: n < 100, even: n % 2 = 0}}");
    List<String> lake = project.files("");

    Plan plan = plan(project);

    assertThat(project.files("")).isEqualTo(lake);
    assertThat(plan.now()).isEqualTo(new Plan.Counts(2, 4, 0));
    assertThat(plan.newlyFailing().byRule()).containsOnlyKeys("even");
    assertThat(plan.newlyFailing().byRule().get("even").record()).isEqualTo("1,a,0");
    assertThat(plan.newlyFailing().byPartition()).isEqualTo(Map.of("shop=a", 1L));
    assertThat(plan.newlyPassing().byRule().get("small").rows()).isEqualTo(2);
    assertThat(plan.newlyPassing().byPartition()).isEqualTo(Map.of("shop=a", 1L, "shop=b", 1L));
    assertThat(plan.rebuild().contractChanges())
        .extracting(ShapeChange::breaksConsumers)
        .containsExactly(false, true);
    assertThat(Json.line(plan))
        .contains("\"curated\":3,\"quarantined\":3", "\"newly_passing\":{", "\"by_rule\"");
    assertThat(project.launcher().rebuild(Days.ALL, true))
        .usingRecursiveComparison()
        .comparingOnlyFields(
            "read", "curated", "quarantined", "skipped", "held", "partitions", "rejects")
        .isEqualTo(plan.rebuild());
  }

  @Test
  void aPlanShowsTheDeliveriesThatWouldBeHeld() throws IOException {
    Project project =
        new Project(home, "source: {files: in/*}\ncontract: {columns: {n: int}}")
            .write("in/a.csv", "n\n1\n2\n");
    project.run();
    Summary rebuild =
        plan(project.define(
                "source: {files: in/*}\ncontract: {columns: {n: int}, rules: {typo: n < 0}}"))
            .rebuild();
    assertThat(List.of(rebuild.curated(), rebuild.withdrawn(), (long) rebuild.held()))
        .containsExactly(0L, 2L, 1L);
  }

  @Test
  void aPlanBeforeTheFirstRunMakesNoLake() throws IOException {
    assertThat(
            plan(new Project(home, "source: {files: in/*}\ncontract: {columns: {n: int}}"))
                .rebuild()
                .read())
        .isZero();
    assertThat(home.resolve("lake")).doesNotExist();
  }
}
