package io.saring.transforms.table;

import static java.util.Objects.requireNonNull;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.contract.Contract;
import io.saring.schemas.type.Field;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.stage.Changes;
import io.saring.transforms.store.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Reads the keys that a fold concerns into buckets: first those touched, then their other rows. */
final class KeyScan {
  static final int DELIVERY_BYTES = 4;
  private static final int POSITION_BYTES = 5;
  private static final int BYTES_IN_MEMORY = 32 << 20;

  private final Layout layout;
  private final Map<Long, Integer> ranks;
  private final List<Field> key;
  private final List<Field> orderBy;
  private final boolean snapshot;
  private final List<FoldInput> inputs = new ArrayList<>();
  private KeyBuckets buckets;
  private TouchedKeys touched = new TouchedKeys(0);
  private boolean hasOldRows;

  /** A scan in which a delivery of greater rank is the later one. */
  KeyScan(Layout layout, Contract contract, Map<Long, Integer> ranks) {
    this.layout = layout;
    this.ranks = ranks;
    key = contract.fieldsAt(contract.keying().key());
    orderBy = contract.fieldsAt(contract.keying().orderBy());
    snapshot = contract.keying().snapshot();
    buckets = new KeyBuckets(layout.staging(), 0, BYTES_IN_MEMORY);
  }

  KeyBuckets buckets() {
    return buckets;
  }

  /** Scans, and returns the files that were read, in the order of their numbers. */
  List<FoldInput> run(
      List<DataFile> fresh, List<DataFile> shrunk, List<DataFile> old, List<DataFile> curated)
      throws IOException {
    fresh.forEach(file -> enlist(file, FoldInput.Role.NEW));
    shrunk.forEach(file -> enlist(file, FoldInput.Role.SHRUNK));
    int touching = inputs.size();
    long rows = inputs.stream().mapToLong(input -> input.file().rows()).sum();
    hasOldRows = !old.isEmpty() || !curated.isEmpty();
    buckets = new KeyBuckets(layout.staging(), rows, BYTES_IN_MEMORY);
    touched = new TouchedKeys(hasOldRows ? rows : 0);
    List<KeyBuckets.Writer> writers =
        Stream.generate(buckets::newWriter).limit(Parallel.workers()).toList();
    scanAll(writers, inputs);
    touched.cover(inputs.stream().map(input -> requireNonNull(input.file().keys())).toList());
    old.stream().filter(touched::mayHold).forEach(file -> enlist(file, FoldInput.Role.OLD));
    curated.stream().filter(touched::mayHold).forEach(file -> enlist(file, FoldInput.Role.CURATED));
    scanAll(writers, inputs.subList(touching, inputs.size()));
    return inputs;
  }

  private void enlist(DataFile file, FoldInput.Role role) {
    inputs.add(new FoldInput(file, role, inputs.size()));
  }

  private void scanAll(List<KeyBuckets.Writer> writers, List<FoldInput> files) throws IOException {
    Queue<FoldInput> waiting = new ConcurrentLinkedQueue<>(files);
    Parallel.map(
        writers,
        writer -> {
          for (FoldInput input = waiting.poll(); input != null; input = waiting.poll()) {
            new FileScan(input, writer).run();
          }
          return writer;
        });
  }

  private final class FileScan {
    private final FoldInput input;
    private final KeyBuckets.Writer writer;
    private final boolean isChange;
    private final boolean touches;
    private final boolean findsRange;
    private final SortableBytes row = new SortableBytes();
    private final KeyBounds bounds = new KeyBounds();

    FileScan(FoldInput input, KeyBuckets.Writer writer) {
      this.input = input;
      this.writer = writer;
      isChange = input.role() == FoldInput.Role.NEW || input.role() == FoldInput.Role.OLD;
      touches = input.role() == FoldInput.Role.NEW || input.role() == FoldInput.Role.SHRUNK;
      findsRange = touches && input.file().keys() == null;
    }

    void run() throws IOException {
      DataFile file = input.file();
      List<Field> fields =
          isChange
              ? Stream.of(key, orderBy, List.of(Changes.POSITION, Changes.ACTION))
                  .flatMap(List::stream)
                  .toList()
              : key;
      LakeFiles.scan(
          layout.staging().store(),
          layout.locate(file),
          file,
          fields,
          (block, first) ->
              LakeFiles.byPart(
                  file,
                  block,
                  first,
                  (from, to, origin) ->
                      scan(
                          block,
                          from,
                          to,
                          first,
                          isChange ? requireNonNull(ranks.get(origin)) : 0)));
      if (findsRange) {
        input.setKeys(bounds.range());
      }
    }

    private void scan(Block block, int from, int to, int first, int deliveryRank)
        throws IOException {
      Vector[] columns = block.columns().toArray(Vector[]::new);

      for (int at = from; at < to; at++) {
        row.size = 0;
        for (int column = 0; column < key.size(); column++) {
          row.add(columns[column], at, false);
        }
        int keyLength = row.size;
        int hash = TouchedKeys.hash(row.bytes, keyLength);
        if (!touches && !touched.mayHold(hash)) {
          continue;
        }
        if (findsRange) {
          bounds.add(row.bytes, keyLength);
        }
        Changes.Action action = isChange ? rank(columns, at, deliveryRank) : Changes.Action.UPSERT;
        // An older snapshot matters only for the keys that the newest could not give.
        if (touches && hasOldRows && (!snapshot || action == Changes.Action.KEEP)) {
          touched.add(hash);
        }
        writer.add(hash, row, keyLength, Fold.reference(input, first + at, action));
      }
    }

    /** Adds what decides between two changes of one key, most important first. */
    private Changes.Action rank(Vector[] columns, int at, int deliveryRank) {
      if (snapshot) {
        row.addUnsigned(deliveryRank, DELIVERY_BYTES);
      }
      for (int i = 0; i < orderBy.size(); i++) {
        row.add(columns[key.size() + i], at, true);
      }
      if (!snapshot) {
        row.addUnsigned(deliveryRank, DELIVERY_BYTES);
      }
      Vector positions = columns[columns.length - 2];
      row.addUnsigned(
          positions instanceof DictionaryVector shared
              ? ((LongVector) shared.values()).values()[shared.ids()[at]]
              : ((LongVector) positions).values()[at],
          POSITION_BYTES);
      Vector actions = columns[columns.length - 1];
      return actions instanceof DictionaryVector shared
          ? Changes.Action.of((BytesVector) shared.values(), shared.ids()[at])
          : Changes.Action.of((BytesVector) actions, at);
    }
  }
}
