package io.saring.runners.cli;

import io.saring.pipeline.run.Launcher;
import io.saring.pipeline.run.Summary;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "retract", description = "Withdraw a live or held delivery. Its bytes stay in raw.")
final class RetractCommand extends DeliveryCommand {
  @Override
  Summary launch(Launcher launcher) throws IOException {
    return launcher.retract(delivery);
  }
}
