package io.saring.transforms.stage;

import com.google.common.collect.Lists;
import io.saring.schemas.block.Block;
import io.saring.schemas.check.Checked;
import io.saring.schemas.check.Partition;
import io.saring.schemas.check.Reject;
import io.saring.transforms.format.Limits;
import io.saring.transforms.format.Records;
import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.parquet.ParquetBuffer;
import io.saring.transforms.parquet.ParquetEncoder;
import io.saring.transforms.store.Lake;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Encodes the blocks of one slice into Parquet files: one for each partition and one for rejects,
 * started anew after each chunk so that memory stays bounded.
 */
final class SliceEncoder implements Sieve.Sink {
  private static final long CHUNK_BYTES = 48 << 20;
  private static final int REJECTS_PER_GROUP = 1 << 16;

  private final Job job;
  private final Slice slice;
  private final ParquetEncoder curated;
  private final ParquetEncoder quarantine;
  private final BiConsumer<DataFile, StagedFile> output;
  private final LocalGauge gauge;
  private final Map<String, ParquetBuffer> open = new TreeMap<>();
  private final Set<String> partitions = new HashSet<>();
  private final List<DataFile> files = new ArrayList<>();
  private long chunkStart;

  SliceEncoder(
      Job job,
      Slice slice,
      ParquetEncoder curated,
      ParquetEncoder quarantine,
      BiConsumer<DataFile, StagedFile> output) {
    this.job = job;
    this.slice = slice;
    this.curated = curated;
    this.quarantine = quarantine;
    this.output = output;
    gauge = LocalGauge.of(job.staging());
    chunkStart = slice.span().start();
  }

  @Override
  public boolean accept(Records records, Checked checked, Span rest) throws UnreadableException {
    checked.accepted().forEach(partition -> partitions.add(partition.folder()));
    if (partitions.size() > Limits.PARTITIONS) {
      throw new UnreadableException(Limits.TOO_MANY_PARTITIONS);
    }
    Lake lake = job.staging().lake();
    Block stored = checked.stored();
    Block inFiles =
        new Block(
            stored.size(),
            IntStream.of(job.contract().fileColumns()).mapToObj(stored::column).toList());
    for (Partition partition : checked.accepted()) {
      open.computeIfAbsent(lake.curated() + partition.folder(), folder -> curated.newFile())
          .append(inFiles, partition.rows(), partition.from(), partition.to());
    }
    for (List<Reject> rejects : Lists.partition(checked.rejects(), REJECTS_PER_GROUP)) {
      open.computeIfAbsent(
              lake.quarantine() + "day=" + slice.delivery().day() + "/",
              folder -> quarantine.newFile())
          .append(
              Quarantine.rows(slice.delivery(), records, rejects),
              IntStream.range(0, rejects.size()).toArray(),
              0,
              rejects.size());
    }
    if (open.values().stream().mapToLong(ParquetBuffer::size).sum() < CHUNK_BYTES) {
      return true;
    }
    finish();
    chunkStart = rest.start();
    return !gauge.isFull();
  }

  /** Emits the open files, and returns all that the slice has given. */
  List<DataFile> finish() {
    // A retry must overwrite these files, so the name holds nothing but what decides their rows.
    String name =
        "part-" + slice.delivery().id() + "-" + chunkStart + "-c" + job.commit() + ".parquet";
    open.forEach(
        (folder, buffer) -> {
          long rows = buffer.rows();
          byte[] bytes = buffer.finish();
          DataFile file = new DataFile(folder + name, slice.delivery().id(), rows, bytes.length);
          files.add(file);
          gauge.addOutput(bytes.length);
          output.accept(file, new StagedFile(file.key(), bytes));
        });
    open.clear();
    return files;
  }
}
