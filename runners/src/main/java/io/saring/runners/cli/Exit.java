package io.saring.runners.cli;

import io.saring.pipeline.run.Summary;
import io.saring.transforms.source.Notice;
import java.util.Set;
import java.util.stream.Collectors;

/** The exit codes. */
final class Exit {
  static final int DONE = 0;
  static final int NEEDS_ATTENTION = 1;
  static final int WRONG_USAGE = 2;
  static final int FAILED = 3;

  private Exit() {}

  static int after(Summary summary) {
    Set<Notice.Level> levels =
        summary.notices().stream().map(Notice::level).collect(Collectors.toSet());
    if (levels.contains(Notice.Level.FAILED)) {
      return FAILED;
    }
    return summary.held() > 0 || levels.contains(Notice.Level.REFUSED) ? NEEDS_ATTENTION : DONE;
  }
}
