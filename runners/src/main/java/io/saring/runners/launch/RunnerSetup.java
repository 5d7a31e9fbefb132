package io.saring.runners.launch;

import io.saring.pipeline.run.Runner;
import io.saring.schemas.UsageException;
import io.saring.schemas.type.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Turns the Beam options of a command line into a runner, with the settings that suit Saring. */
public final class RunnerSetup {
  /** What one slice can need: its text, its vectors and its encoded files. */
  private static final long HEAP_PER_WORKER = 320L << 20;

  private RunnerSetup() {}

  /**
   * The runner of this name.
   *
   * @param beamOptions each as {@code --name=value}; they win over the defaults
   */
  public static Runner of(String name, List<String> beamOptions) {
    long heap = Runtime.getRuntime().maxMemory();
    int workers =
        (int)
            Math.max(
                1, Math.min(Runtime.getRuntime().availableProcessors(), heap / HEAP_PER_WORKER));
    Map<String, String> settings = new LinkedHashMap<>();
    long outputPerPass = Long.MAX_VALUE;
    Consumer<Pipeline> tuning = graph -> {};
    switch (name.toLowerCase(Locale.ROOT).replaceFirst("runner$", "")) {
      case "direct" -> {
        settings.put("--runner", DirectRunner.class.getName());
        settings.put("--targetParallelism", Integer.toString(workers));
        // Tests keep the first two on. The third would shuffle every file into numbered shards.
        settings.put("--enforceImmutability", "false");
        settings.put("--enforceEncodability", "false");
        settings.put("--runnerDeterminedSharding", "false");
        outputPerPass = heap * 2 / 5;
        tuning = DirectTuning::dropReshuffles;
      }
      case "flink" -> {
        settings.put("--runner", "FlinkRunner");
        settings.put("--flinkMaster", "[local]");
        settings.put("--parallelism", Integer.toString(workers));
        settings.put("--fasterCopy", "true");
      }
      default ->
          throw new UsageException(
              "unknown runner \""
                  + name
                  + "\". "
                  + Names.suggest(name, List.of("DirectRunner", "FlinkRunner")));
    }
    for (String option : beamOptions) {
      int equals = option.indexOf('=');
      if (!option.startsWith("--")) {
        throw new UsageException(
            "unexpected argument \""
                + option
                + "\". Beam options are written --name=value; see --help.");
      }
      settings.put(
          equals < 0 ? option : option.substring(0, equals),
          equals < 0 ? "true" : option.substring(equals + 1));
    }
    String[] arguments =
        settings.entrySet().stream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .toArray(String[]::new);
    if (!beamOptions.isEmpty()) {
      // Now, because a run with nothing new would never look at them.
      parse(arguments);
    }
    return new Runner(() -> parse(arguments), tuning, workers, Runner.SLICE_BYTES, outputPerPass);
  }

  /** Starts Beam's slow class set-up on another processor, while the pipeline file is read. */
  public static void warmUp() {
    Thread loader = new Thread(PipelineOptionsFactory::getRegisteredOptions, "warm-up");
    loader.setDaemon(true);
    loader.start();
  }

  private static PipelineOptions parse(String[] arguments) {
    try {
      return PipelineOptionsFactory.fromArgs(arguments).create();
    } catch (IllegalArgumentException e) {
      String problem =
          String.valueOf(e.getMessage())
              .replaceFirst(
                  "Class \\S+ \\S+ missing a property named '(.*?)'", "there is no option --$1");
      throw new UsageException(
          problem
              + (problem.endsWith("?") || problem.endsWith(".") ? "" : ".")
              + " See --help; other options go to the Beam runner.");
    }
  }
}
