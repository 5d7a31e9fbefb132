package io.saring.pipeline.ops.init;

import io.saring.schemas.UsageException;
import io.saring.transforms.format.Format;
import io.saring.transforms.format.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Drafts a pipeline file from a sample of its data. */
public final class Init {
  private Init() {}

  /** A pipeline file that loads the sample when saved in the folder that its path starts from. */
  public static String draft(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new UsageException(file + " is not a file. Name one data file to draft from.");
    }
    try {
      Sample sample = Sample.of(file);
      Draft draft = describe(sample);
      if (draft.columns.isEmpty()) {
        throw new UnreadableException("it has no columns. Give a sample with some records.");
      }
      return DraftText.of(file, draft);
    } catch (UnreadableException e) {
      throw new UsageException("cannot draft from " + file + ": " + e.reason());
    }
  }

  private static Draft describe(Sample sample) throws IOException, UnreadableException {
    Format format = sample.format();
    Draft draft = new Draft(sample.raw().name());
    switch (format) {
      case CSV -> new CsvDrafter(sample, draft).run();
      case JSON, JSONL -> new JsonDrafter(sample, draft).run(format);
      default -> TypedDrafter.run(sample, format, draft);
    }
    return draft;
  }
}
