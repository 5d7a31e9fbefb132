package io.saring.pipeline.run;

import static java.util.Objects.requireNonNull;

import io.saring.pipeline.config.PipelineFile;
import io.saring.schemas.UsageException;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Shape;
import io.saring.transforms.ledger.State;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.source.Fetch;
import io.saring.transforms.source.Notice;
import io.saring.transforms.source.files.FileSource;
import io.saring.transforms.store.Parallel;
import io.saring.transforms.table.Draft;
import io.saring.transforms.table.Judge;
import io.saring.transforms.table.Policy;
import io.saring.transforms.table.RawCheck;
import io.saring.transforms.table.Table;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that change a dataset. Each plans, runs the graph, judges and commits once. */
public final class Launcher {
  private final PipelineFile pipeline;
  private final Policy policy;
  private final Passes passes;
  private final Clock clock;

  public Launcher(PipelineFile pipeline, Runner runner, Progress progress, Clock clock) {
    this.pipeline = pipeline;
    this.clock = clock;
    policy = pipeline.policy();
    passes = new Passes(pipeline, runner, progress);
  }

  /** What a command has to say beside its counts. */
  private record Remarks(List<Notice> notices, @Nullable String note) {
    static final Remarks NONE = new Remarks(List.of(), null);
  }

  private interface Work {
    Remarks on(State state, Draft draft) throws IOException;
  }

  /** Lands and publishes what is new. */
  public Summary run() throws IOException {
    return change(
        "run",
        (state, draft) -> {
          requireSameShape(state);
          FileSource.Plan plan =
              pipeline
                  .source()
                  .plan(pipeline.lake(), state, clock.instant().truncatedTo(ChronoUnit.MICROS));
          List<Notice> notices = new ArrayList<>(plan.notices());
          notices.addAll(
              read(
                  draft,
                  plan.fetches(),
                  entry -> entry.status() == Status.LANDED || isHeldUnderOtherRules(entry)));
          settle(draft, entry -> false);
          return new Remarks(
              notices,
              plan.matched() > 0 ? null : "No file matches " + pipeline.source().glob() + ".");
        });
  }

  /** Derives the rows of some days' deliveries again from raw. */
  public Summary rebuild(Days days) throws IOException {
    return change(
        "rebuild",
        (state, draft) -> {
          if (!days.equals(Days.ALL)) {
            requireSameShape(state);
          }
          // The versions of a file are judged together, even if they landed on different days.
          Set<String> paths =
              draft.entries().stream()
                  .map(Entry::delivery)
                  .filter(delivery -> days.contains(delivery.day()))
                  .map(Delivery::path)
                  .collect(Collectors.toSet());
          Predicate<Entry> chosen = entry -> paths.contains(entry.delivery().path());
          read(
              draft,
              List.of(),
              chosen.and(
                  entry ->
                      Set.of(Status.LANDED, Status.LIVE, Status.HELD).contains(entry.status())));
          settle(draft, chosen);
          return new Remarks(
              List.of(),
              paths.isEmpty()
                  ? "Raw has no delivery to rebuild"
                      + (days.equals(Days.ALL) ? "." : " on those days.")
                  : null);
        });
  }

  /** Publishes a held delivery in spite of the reason. */
  public Summary accept(String name) throws IOException {
    return change(
        "accept",
        (state, draft) -> {
          requireSameShape(state);
          long id = Deliveries.find(draft.entries(), name, Set.of(Status.HELD)).id();
          draft.put(draft.entry(id).overruled());
          read(draft, List.of(), entry -> entry.id() == id);
          String unreadable = requireNonNull(draft.entry(id).reading()).unreadable();
          if (unreadable != null) {
            throw new UsageException(name + " cannot be accepted, because " + unreadable);
          }
          settle(draft, entry -> false);
          return Remarks.NONE;
        });
  }

  /** Withdraws a delivery. The version that it replaced, if any, comes back. */
  public Summary retract(String name) throws IOException {
    return change(
        "retract",
        (state, draft) -> {
          requireSameShape(state);
          Entry entry = Deliveries.find(draft.entries(), name, Set.of(Status.HELD, Status.LIVE));
          draft.put(entry.with(Status.RETRACTED));
          settle(draft, other -> false);
          return new Remarks(
              List.of(), "Retracted " + entry.delivery().raw() + ", which stays in raw.");
        });
  }

  private Summary change(String command, Work work) throws IOException {
    Instant started = clock.instant();
    try (Table table = Table.open(pipeline.lake(), clock)) {
      Draft draft = table.draft();
      Remarks remarks = work.on(table.state(), draft);
      table.commit(draft, Shape.of(pipeline.contract()));
      Summary summary =
          Summary.of(command, draft, remarks.notices(), remarks.note(), started, clock.instant());
      table.ledger().log(summary.logLine());
      return summary;
    }
  }

  private List<Notice> read(Draft draft, List<Fetch> fetches, Predicate<Entry> wanted)
      throws IOException {
    List<Delivery> stored = draft.entries().stream().filter(wanted).map(Entry::delivery).toList();
    Parallel.map(
        stored, delivery -> RawCheck.require(pipeline.lake().store(), draft.slice(delivery)));
    return passes.read(draft, fetches, stored);
  }

  /**
   * Judges until every delivery that is to be live has been read: a verdict can revive an old one.
   */
  private void settle(Draft draft, Predicate<Entry> reopened) throws IOException {
    while (true) {
      Judge.decide(draft, policy, reopened.or(entry -> draft.isFresh(entry.id())));
      Set<Long> unread = draft.unread().stream().map(Entry::id).collect(Collectors.toSet());
      if (unread.isEmpty()) {
        return;
      }
      read(draft, List.of(), entry -> unread.contains(entry.id()));
    }
  }

  private boolean isHeldUnderOtherRules(Entry entry) {
    return entry.status() == Status.HELD
        && (entry.reading() == null || !entry.reading().rules().equals(policy.rules()));
  }

  private void requireSameShape(State state) {
    if (state.files().stream().anyMatch(DataFile::isCurated)
        && !state.shape().equals(Optional.of(Shape.of(pipeline.contract())))) {
      throw new UsageException(
          "the columns or partitions differ from those of the files in the lake. Run a whole rebuild to bring the files to them.");
    }
  }
}
