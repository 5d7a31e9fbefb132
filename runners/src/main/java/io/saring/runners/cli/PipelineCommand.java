package io.saring.runners.cli;

import io.saring.pipeline.config.PipelineFile;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command on one pipeline file. */
abstract class PipelineCommand extends BaseCommand {
  @Parameters(index = "0", paramLabel = "PIPELINE.yaml", description = "The pipeline file.")
  Path file = Path.of("");

  final PipelineFile pipeline() {
    return PipelineFile.read(file, System.getenv());
  }
}
