package io.saring.runners.cli;

import io.saring.pipeline.run.Launcher;
import io.saring.pipeline.run.Summary;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "accept", description = "Publish a held delivery as it is.")
final class AcceptCommand extends DeliveryCommand {
  @Override
  Summary launch(Launcher launcher) throws IOException {
    return launcher.accept(delivery);
  }
}
