package io.saring.runners.cli;

import io.saring.pipeline.run.Summary;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.source.Notice;
import java.nio.file.Path;
import java.util.Comparator;

/** A summary that a person can read at a glance. */
final class SummaryText {
  private SummaryText() {}

  static String of(Summary summary, Path pipelineFile) {
    Page page = new Page().line(summary.name() + ": " + headline(summary));
    if (summary.withdrawn() > 0) {
      page.line(
          Page.count(summary.withdrawn(), "earlier row was", "earlier rows were") + " taken out.");
    }
    if (summary.note() != null) {
      page.line(summary.note());
    }
    if (!summary.partitions().isEmpty() && !summary.partitions().containsKey("")) {
      page.heading("Curated")
          .table(
              summary.partitions().entrySet().stream()
                  .map(partition -> new Page.Row(partition.getKey(), partition.getValue(), ""))
                  .toList());
    }
    if (!summary.rejects().isEmpty()) {
      page.heading("Quarantined")
          .table(
              summary.rejects().entrySet().stream()
                  .map(
                      rule ->
                          new Page.Row(
                              rule.getKey(), rule.getValue().rows(), example(rule.getValue())))
                  .sorted(Comparator.comparingLong(Page.Row::count).reversed())
                  .toList());
    }
    if (!summary.unknownFields().isEmpty()) {
      page.heading("Outside the contract, kept in raw")
          .line("  " + String.join(", ", summary.unknownFields()));
    }
    if (!summary.notices().isEmpty()) {
      page.heading("Not taken")
          .some(
              summary.notices(),
              notice ->
                  page.line(
                      "  "
                          + notice.path()
                          + (notice.level() == Notice.Level.WAITING ? " waits: " : ": ")
                          + notice.reason()));
    }
    if (!summary.holds().isEmpty()) {
      page.heading("Held, publishing no rows")
          .some(
              summary.holds(),
              hold ->
                  page.line(
                      "  "
                          + hold.path()
                          + " (delivery "
                          + hold.delivery()
                          + "): "
                          + hold.reason()));
      page.line(
          "  To settle one by hand: saring accept|retract "
              + pipelineFile
              + " "
              + summary.holds().get(0).delivery());
    }
    return page.toString();
  }

  private static String headline(Summary summary) {
    String held =
        summary.held() == 0
            ? ""
            : "; " + Page.count(summary.held(), "delivery", "deliveries") + " held";
    if (summary.deliveries() == 0) {
      return "nothing new published" + held + ".";
    }
    return Page.count(summary.read(), "row", "rows")
        + " from "
        + Page.count(summary.deliveries(), "delivery", "deliveries")
        + " in "
        + Math.round(summary.seconds() * 10) / 10.0
        + " s: "
        + Page.number(summary.curated())
        + " curated, "
        + Page.number(summary.quarantined())
        + " quarantined, "
        + Page.number(summary.skipped())
        + " skipped"
        + held
        + ".";
  }

  private static String example(Tally.Rejects rejects) {
    return rejects.rawFile().substring(rejects.rawFile().lastIndexOf('/') + 1)
        + ":"
        + rejects.line()
        + ": "
        + rejects.reason();
  }
}
