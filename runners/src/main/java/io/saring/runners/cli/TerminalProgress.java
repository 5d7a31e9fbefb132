package io.saring.runners.cli;

import io.saring.pipeline.run.Progress;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar on standard error, if the launcher script found a terminal there and said how wide. */
final class TerminalProgress implements Progress, AutoCloseable {
  private final int width = Integer.getInteger("saring.terminal.columns", 0);
  private @Nullable ProgressBar bar;

  @Override
  public synchronized void expect(long moreBytes) {
    if (bar != null) {
      bar.maxHint(bar.getMax() + moreBytes);
    } else if (width > 0) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Sifting")
              .setInitialMax(moreBytes)
              .setUnit(" MiB", 1 << 20)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .setConsumer(new ConsoleProgressBarConsumer(System.err, Math.min(width - 1, 100)))
              .clearDisplayOnFinish()
              .build();
    }
  }

  @Override
  public synchronized void advance(long bytes) {
    if (bar != null) {
      bar.stepBy(bytes);
    }
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
