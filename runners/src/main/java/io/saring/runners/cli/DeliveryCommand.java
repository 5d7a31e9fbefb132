package io.saring.runners.cli;

import picocli.CommandLine.Parameters;

/** A command that settles one delivery. */
abstract class DeliveryCommand extends WritingCommand {
  @Parameters(
      index = "1",
      paramLabel = "DELIVERY",
      description = "Its number, source path or raw file.")
  String delivery = "";
}
