package io.saring.runners.cli;

import io.saring.pipeline.run.Launcher;
import io.saring.pipeline.run.Summary;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "accept", description = "Publish a held delivery as it is.")
final class AcceptCommand extends WritingCommand {
  @Parameters(
      index = "1",
      paramLabel = "DELIVERY",
      description = "Its number, source path or raw file.")
  String delivery = "";

  @Override
  Summary launch(Launcher launcher) throws IOException {
    return launcher.accept(delivery);
  }
}
