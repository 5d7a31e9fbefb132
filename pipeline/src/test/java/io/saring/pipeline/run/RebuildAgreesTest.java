package io.saring.pipeline.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.pipeline.Project;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Ledger;
import io.saring.transforms.ledger.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays histories full of holds. No rebuild may then change the rows that daily runs gave. */
class RebuildAgreesTest {
  private static final int STEPS = 12;
  private static final int SEEDS = Integer.getInteger("saring.model.seeds", 1);

  @TempDir Path home;
  private final Map<Integer, List<Integer>> files = new HashMap<>();
  private final List<List<Integer>> versions = new ArrayList<>(List.of(List.of()));
  private final List<String> history = new ArrayList<>();

  static Stream<Arguments> histories() {
    return Stream.of(
            "source: {files: \"in/{day}.csv\"}",
            "source: {files: in/*.csv}",
            "source: {files: \"in/{day}.csv\", on_change: append}",
            "source: {files: in/*.csv}\nkey: id",
            "source: {files: \"in/{day}.csv\"}\nsnapshot: true",
            "source: {files: in/*.csv}\nsnapshot: true\nkey: id")
        .flatMap(mode -> IntStream.range(0, SEEDS).mapToObj(seed -> Arguments.of(mode, seed)));
  }

  @ParameterizedTest(name = "{0}, seed {1}")
  @MethodSource("histories")
  void aRebuildChangesNoRow(String mode, int seed) throws IOException {
    Random random = new Random(31L * seed + mode.hashCode());
    Project project =
        new Project(home, mode + "\ncontract: {columns: {id: int}, rules: {positive: id > 0}}");
    for (int step = 0; step < STEPS; step++) {
      if (step > 0 && random.nextInt(4) == 0) {
        settle(project, random);
      } else {
        deliver(project, random);
      }
    }
    String rows = project.curated("id");
    LocalDate day = LocalDate.of(2026, 1, 1 + random.nextInt(2));
    for (Days days : List.of(new Days(day, day), Days.ALL)) {
      project.launcher().rebuild(days, false);
      assertThat(project.curated("id")).as("%s: %s, %s", mode, history, days).isEqualTo(rows);
    }
  }

  private void deliver(Project project, Random random) throws IOException {
    int day = 1 + random.nextInt(2);
    List<Integer> rows = new ArrayList<>(files.getOrDefault(day, List.of()));
    int id = 10 * versions.size();
    switch (random.nextInt(7)) {
      case 0 -> rows.add(id);
      case 1 -> rows.addAll(List.of(-id, -id));
      case 2 -> rows = rows.subList(0, rows.size() / 2);
      case 3 -> rows = List.of(id, -id, -id);
      case 4 -> rows = List.of(id, id + 1);
      default -> rows = versions.get(random.nextInt(versions.size()));
    }
    files.put(day, rows);
    versions.add(rows);
    history.add("day " + day + " " + rows);
    StringBuilder text = new StringBuilder("id\n");
    rows.forEach(row -> text.append(row).append('\n'));
    project.write("in/2026-01-0" + day + ".csv", text.toString()).run();
  }

  private void settle(Project project, Random random) throws IOException {
    List<Entry> open =
        new Ledger(project.pipeline().lake())
            .state().entries().values().stream()
                .filter(entry -> entry.status() == Status.HELD || entry.status() == Status.LIVE)
                .toList();
    if (open.isEmpty()) {
      return;
    }
    Entry entry = open.get(random.nextInt(open.size()));
    if (entry.status() == Status.HELD && random.nextInt(3) > 0) {
      history.add("accept " + entry.id());
      project.launcher().accept(Long.toString(entry.id()));
    } else {
      history.add("retract " + entry.id());
      project.launcher().retract(Long.toString(entry.id()));
    }
  }
}
