package io.saring.transforms.format.avro;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Builds the Avro schema under which a table's rows are written. */
final class ExportSchema {
  /** Seeded with the names that Avro keeps for its own types. */
  private final Set<String> recordNames =
      Stream.of(Schema.Type.values())
          .map(Schema.Type::getName)
          .collect(Collectors.toCollection(HashSet::new));

  Schema record(String name, List<Field> members) {
    String recordName = unused(legal(name), recordNames);
    // Names that are legal as they stand are never the ones to give way.
    Set<String> taken =
        members.stream().map(Field::name).collect(Collectors.toCollection(HashSet::new));
    List<Schema.Field> fields = new ArrayList<>();
    for (Field member : members) {
      String legal = legal(member.name());
      fields.add(
          new Schema.Field(
              legal.equals(member.name()) ? legal : unused(legal, taken),
              of(member, recordName + "_" + member.name()),
              member.description().isEmpty() ? null : member.description(),
              member.nullable() ? Schema.Field.NULL_DEFAULT_VALUE : null));
    }
    return Schema.createRecord(recordName, null, null, false, fields);
  }

  private Schema of(Field field, String name) {
    Schema schema = of(field.type(), name);
    return field.nullable() ? Schema.createUnion(Scalar.NULL.schema(), schema) : schema;
  }

  private Schema of(Type type, String name) {
    boolean nanos = type.precision() == 9;
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING, BYTES, JSON, DATE ->
          Scalar.valueOf(type.kind().name()).schema();
      case DECIMAL ->
          LogicalTypes.decimal(type.precision(), type.scale()).addToSchema(Scalar.BYTES.schema());
      case TIME -> Scalar.TIME_MICROS.schema();
      case TIMESTAMP -> (nanos ? Scalar.LOCAL_NANOS : Scalar.LOCAL_MICROS).schema();
      case TIMESTAMPTZ -> (nanos ? Scalar.INSTANT_NANOS : Scalar.INSTANT_MICROS).schema();
      case LIST -> Schema.createArray(of(type.fields().get(0), name));
      case MAP -> Schema.createMap(of(type.element().fields().get(1), name));
      case STRUCT -> record(name, type.fields());
    };
  }

  private static String legal(String name) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replaceAll("\\W", "_");
    return plain.matches("\\D.*") ? plain : "_" + plain;
  }

  private static String unused(String name, Set<String> taken) {
    String candidate = name;
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
