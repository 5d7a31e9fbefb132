package io.saring.pipeline.config;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.saring.schemas.UsageException;
import io.saring.schemas.check.Checked;
import io.saring.schemas.check.Validator;
import io.saring.schemas.contract.Contract;
import io.saring.schemas.contract.Provenance;
import io.saring.schemas.text.ValueText;
import io.saring.transforms.format.Format;
import io.saring.transforms.format.RawObject;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.format.RecordReader;
import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.format.text.TextFormat;
import io.saring.transforms.store.LocalStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A folder in which to try pipeline files. */
record Trial(Path folder) {
  /** Three lines, so what follows starts on line 4. */
  static final String HEAD = "name: orders\nlake: lake\nsource: {files: in/*.jsonl}\n";

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  PipelineFile read(String yaml) {
    return PipelineFile.read(write("p.yaml", yaml), Map.of("SHOP", "toko$1"));
  }

  Contract contract(String yaml) {
    return read(HEAD + yaml).contract();
  }

  String error(String yaml) {
    UsageException error = catchThrowableOfType(UsageException.class, () -> read(yaml));
    return error == null ? "no error" : ("" + error.getMessage()).replace(folder + "/", "");
  }

  static List<String> columns(Contract contract) {
    return contract.fields().stream()
        .map(field -> field.name() + " " + field.type() + (field.nullable() ? "?" : ""))
        .toList();
  }

  /** For each JSON record, the rule that rejects it, or "ok". Quotes are written as backticks. */
  List<String> verdicts(Contract contract, String... records) throws UnreadableException {
    Checked checked = check(contract, records);
    List<String> verdicts = new ArrayList<>(Collections.nCopies(records.length, "ok"));
    checked.rejects().forEach(reject -> verdicts.set(reject.row(), reject.rule()));
    return verdicts;
  }

  String stored(Contract contract, int column, String record) throws UnreadableException {
    return ValueText.json(
        contract.fields().get(column).type(), check(contract, record).stored().column(column), 0);
  }

  private Checked check(Contract contract, String... records) throws UnreadableException {
    Path data = write("d.jsonl", String.join("\n", records).replace('`', '"'));
    RawObject raw =
        new RawObject(new LocalStore(folder), "d.jsonl", "d.jsonl", data.toFile().length());
    try (RecordReader reader =
        new TextFormat(Format.JSONL, contract, ReadOptions.DEFAULTS).open(raw, Span.WHOLE)) {
      return Validator.check(
          contract,
          Objects.requireNonNull(reader.next()).parsed(),
          new Provenance("d.jsonl", null, null, Instant.EPOCH));
    }
  }
}
