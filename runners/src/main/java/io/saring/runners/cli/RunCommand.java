package io.saring.runners.cli;

import io.saring.pipeline.run.Launcher;
import io.saring.pipeline.run.Summary;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Land and process what is new, then stop.")
final class RunCommand extends WritingCommand {
  @Override
  Summary launch(Launcher launcher) throws IOException {
    return launcher.run();
  }
}
