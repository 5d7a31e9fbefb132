package io.saring.transforms.stage;

import io.saring.transforms.store.Staging;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * What the stages in this process have done for a run, for its launcher to see. A worker in another
 * process gets a gauge that nobody reads and that sets no limit.
 */
public final class LocalGauge implements AutoCloseable {
  private static final Map<String, LocalGauge> OPEN = new ConcurrentHashMap<>();

  private final String run;
  private final LongConsumer onWork;
  private final AtomicLong room = new AtomicLong(Long.MAX_VALUE);

  private LocalGauge(String run, LongConsumer onWork) {
    this.run = run;
    this.onWork = onWork;
  }

  /** Starts passing on the stored bytes that are landed or validated. */
  public static LocalGauge open(Staging staging, LongConsumer onWork) {
    LocalGauge gauge = new LocalGauge(staging.run(), onWork);
    OPEN.put(staging.run(), gauge);
    return gauge;
  }

  static LocalGauge of(Staging staging) {
    return OPEN.getOrDefault(staging.run(), new LocalGauge(staging.run(), bytes -> {}));
  }

  /** Lets validation emit about so many more bytes before it leaves the rest for another pass. */
  public void allow(long bytes) {
    room.set(bytes);
  }

  boolean isFull() {
    return room.get() <= 0;
  }

  void addOutput(long bytes) {
    room.addAndGet(-bytes);
  }

  void addWork(long bytes) {
    onWork.accept(bytes);
  }

  @Override
  public void close() {
    OPEN.remove(run);
  }
}
