package io.saring.pipeline.ops.init;

import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Format;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.format.avro.AvroFormat;
import io.saring.transforms.format.avro.AvroTypes;
import io.saring.transforms.parquet.BadParquetException;
import io.saring.transforms.parquet.ParquetDecoder;
import java.io.IOException;
import java.util.List;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/** Drafts from a file that carries its schema. */
final class TypedDrafter {
  private TypedDrafter() {}

  static void run(Sample sample, Format format, Draft draft)
      throws IOException, UnreadableException {
    draft.comments.add("Drafted from the schema in the sample.");
    draft.setFormat(format);
    ColumnNames names = new ColumnNames(List.of());
    for (Field field : format == Format.AVRO ? avroFields(sample) : parquetFields(sample)) {
      draft.columns.add(
          new Draft.Column(
              names.of(field.name(), draft.columns.size() + 1),
              Origin.named(field.name()),
              Guess.of(field.type()),
              field.nullable(),
              field.description()));
    }
  }

  private static List<Field> avroFields(Sample sample) throws IOException, UnreadableException {
    // First as a run would: Avro's own reader trusts the lengths in a damaged header.
    new AvroFormat(Sample.provisional(List.of(Origin.named("")), Type.JSON), ReadOptions.DEFAULTS)
        .open(sample.raw(), Span.WHOLE)
        .close();
    try (DataFileStream<Object> file =
        new DataFileStream<>(sample.bytes(), new GenericDatumReader<>())) {
      return AvroTypes.fieldsOf(file.getSchema());
    }
  }

  private static List<Field> parquetFields(Sample sample) throws IOException, UnreadableException {
    try (ParquetDecoder file = ParquetDecoder.open(sample.raw().store(), sample.raw().key())) {
      return file.fields();
    } catch (BadParquetException e) {
      throw new UnreadableException(e.reason());
    }
  }
}
