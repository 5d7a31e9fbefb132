package io.saring.runners.cli;

import io.saring.pipeline.run.Launcher;
import io.saring.pipeline.run.Summary;
import io.saring.runners.launch.RunnerSetup;
import io.saring.transforms.ledger.Json;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** A command that runs the graph and commits. */
abstract class WritingCommand extends PipelineCommand {
  @Option(
      names = "--runner",
      paramLabel = "NAME",
      description =
          "DirectRunner (the default) or FlinkRunner. Beam options pass through as --name=value.")
  String runner = "DirectRunner";

  @Unmatched List<String> beamOptions = new ArrayList<>();

  abstract Summary launch(Launcher launcher) throws IOException;

  @Override
  final int execute() throws IOException {

    Summary summary;
    try (TerminalProgress progress = new TerminalProgress()) {
      summary =
          launch(
              new Launcher(
                  pipeline(), RunnerSetup.of(runner, beamOptions), progress, Clock.systemUTC()));
    }
    out().print(json ? Json.line(summary) : SummaryText.of(summary, file));
    return Exit.after(summary);
  }
}
