package io.saring.pipeline.run;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * A Beam runner, and how to feed it.
 *
 * @param options fresh options for each pass through the graph
 * @param tuning what to do to a finished graph for this runner
 * @param workers how many slices it works on at once
 * @param sliceBytes the most input that one slice should have
 * @param outputPerPass about how much encoded output one pass may give, for a runner that keeps it
 *     all on the heap
 */
public record Runner(
    Supplier<PipelineOptions> options,
    Consumer<Pipeline> tuning,
    int workers,
    long sliceBytes,
    long outputPerPass) {
  public static final long SLICE_BYTES = 64 << 20;
  private static final int LOADS_PER_WORKER = 16;
  private static final long SMALLEST_WORTH_CUTTING = 16 << 20;

  /** Enough loads that the workers finish together, and no more. */
  long loadBytesFor(long inputBytes) {
    return Math.max(
        Math.min(sliceBytes, SMALLEST_WORTH_CUTTING) / 2, inputBytes / workers / LOADS_PER_WORKER);
  }

  /** Smaller slices for a small job, so that every worker has some. */
  long sliceBytesFor(long inputBytes) {
    return Math.min(sliceBytes, Math.max(SMALLEST_WORTH_CUTTING, inputBytes / workers + 1));
  }
}
