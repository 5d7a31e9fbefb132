package io.saring.transforms.table;

import static java.util.Objects.requireNonNull;

import io.saring.transforms.format.Limits;
import io.saring.transforms.format.Span;
import io.saring.transforms.ledger.Commit;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Reading;
import io.saring.transforms.ledger.Shape;
import io.saring.transforms.ledger.State;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.stage.Landing;
import io.saring.transforms.stage.Receipt;
import io.saring.transforms.stage.Slice;
import io.saring.transforms.store.Staging;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The next commit while it is being worked out. Nothing in the lake changes until it is made. */
public final class Draft {
  private final Staging staging;
  private final State before;
  private final TreeMap<Long, Entry> entries;
  private final Map<String, String> stamps = new TreeMap<>();

  /** By delivery, the key in staging of bytes that are not yet in raw. */
  private final Map<Long, String> stagedBytes = new HashMap<>();

  /** By delivery, the files that reading it gave in this run. */
  private final Map<Long, List<DataFile>> freshFiles = new TreeMap<>();

  /** By source path, the known bytes that the file was found to hold again. */
  private final Map<String, String> seenAgain = new HashMap<>();

  Draft(Staging staging, State before) {
    this.staging = staging;
    this.before = before;
    entries = new TreeMap<>(before.entries());
  }

  public Staging staging() {
    return staging;
  }

  public long number() {
    return before.nextCommit();
  }

  /** Every delivery as it would stand, oldest first. */
  public List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  public Entry entry(long id) {
    return requireNonNull(entries.get(id));
  }

  public void put(Entry entry) {
    entries.put(entry.id(), entry);
  }

  public void land(Landing landing) {
    if (landing.sha256() == null) {
      return;
    }
    stamps.put(landing.path(), landing.stamp());
    if (landing.delivery() == null) {
      seenAgain.put(landing.path(), landing.sha256());
    } else {
      put(Entry.landed(landing.delivery()));
      if (!landing.inPlace()) {
        stagedBytes.put(landing.id(), landing.bytesIn(staging));
      }
    }
  }

  /** Takes all the receipts of one delivery, which must cover it. */
  public void read(long id, List<Receipt> receipts, String rules) throws IOException {
    Tally tally = Tally.NOTHING;
    List<DataFile> files = new ArrayList<>();
    String unreadable = null;
    long reached = 0;
    for (Receipt receipt :
        receipts.stream()
            .sorted(
                Comparator.comparingLong((Receipt each) -> each.span().start())
                    .thenComparingLong(Receipt::reached))
            .toList()) {
      if (receipt.span().start() != reached) {
        break;
      }
      reached = receipt.reached();
      tally = tally.plus(receipt.tally());
      files.addAll(receipt.files());
      unreadable = unreadable == null ? receipt.unreadable() : unreadable;
    }
    if (reached != Span.END) {
      throw new IOException(
          "the runner reported success but did not finish "
              + entry(id).delivery().path()
              + ". Nothing was published; run again.");
    }
    if (files.stream().filter(DataFile::isCurated).map(DataFile::partition).distinct().count()
        > Limits.PARTITIONS) {
      unreadable = Limits.TOO_MANY_PARTITIONS;
    }
    put(entry(id).with(new Reading(rules, unreadable == null ? tally : Tally.NOTHING, unreadable)));
    freshFiles.put(id, unreadable == null ? files : List.of());
  }

  /** Whether the delivery was read in this run. */
  public boolean isFresh(long id) {
    return freshFiles.containsKey(id);
  }

  /** The deliveries that must be read before their standing can be committed. */
  public List<Entry> unread() {
    return entries.values().stream()
        .filter(
            entry ->
                !isFresh(entry.id())
                    && (entry.status() == Status.LANDED
                        || (entry.status() == Status.LIVE
                            && statusBefore(entry.id()) != Status.LIVE)))
        .toList();
  }

  public Status statusBefore(long id) {
    Entry entry = before.entries().get(id);
    return entry == null ? Status.LANDED : entry.status();
  }

  /** A delivery as one slice, wherever its bytes are now. */
  public Slice slice(Delivery delivery) {
    return new Slice(delivery, stagedBytes.getOrDefault(delivery.id(), delivery.raw()), Span.WHOLE);
  }

  /** The files that the commit would publish: rows of live deliveries, rejects of held ones too. */
  public List<DataFile> added() {
    return freshFiles.values().stream().flatMap(List::stream).filter(this::belongs).toList();
  }

  boolean holdsAgain(Delivery delivery) {
    return delivery.sha256().equals(seenAgain.get(delivery.path()));
  }

  /** The commit, or nothing if it would change nothing. */
  Optional<Commit> commit(@Nullable Shape shape, Instant now) {
    List<Entry> changed =
        entries.values().stream()
            .filter(entry -> !entry.equals(before.entries().get(entry.id())))
            .toList();
    List<String> removed =
        before.files().stream()
            .filter(file -> isFresh(file.delivery()) || !belongs(file))
            .map(DataFile::key)
            .toList();
    List<String> landed =
        stagedBytes.keySet().stream().sorted().map(id -> entry(id).delivery().raw()).toList();
    List<DataFile> added = added();
    if (changed.isEmpty() && stamps.isEmpty() && removed.isEmpty() && added.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Commit(
            Commit.FORMAT,
            number(),
            now,
            staging.run(),
            before.shape().equals(Optional.ofNullable(shape)) ? null : shape,
            changed,
            stamps,
            landed,
            added,
            removed));
  }

  private boolean belongs(DataFile file) {
    Status status = entry(file.delivery()).status();
    return status == Status.LIVE || (status == Status.HELD && !file.isCurated());
  }
}
