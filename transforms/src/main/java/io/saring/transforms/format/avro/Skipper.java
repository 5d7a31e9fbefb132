package io.saring.transforms.format.avro;

import io.saring.transforms.format.Limits;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.avro.Schema;

/** Passes over values, in time that is bounded by their bytes and the size of the schema. */
final class Skipper {
  private final IdentityHashMap<Schema, Boolean> emptyRecords = new IdentityHashMap<>();

  static void checkDepth(int depth) throws IOException {
    if (depth > Limits.JSON_DEPTH) {
      throw new IOException("it is nested deeper than the limit of 1,000 levels");
    }
  }

  /** Whether every value of the schema is encoded as nothing, so that no bytes limit a count. */
  boolean takesNoBytes(Schema schema) {
    if (schema.getType() != Schema.Type.RECORD) {
      return schema.getType() == Schema.Type.NULL
          || (schema.getType() == Schema.Type.FIXED && schema.getFixedSize() == 0);
    }
    Boolean known = emptyRecords.get(schema);
    if (known == null) {
      // Stands while the answer is sought, for a record that holds itself.
      emptyRecords.put(schema, false);
      known = schema.getFields().stream().allMatch(field -> takesNoBytes(field.schema()));
      emptyRecords.put(schema, known);
    }
    return known;
  }

  void skip(Schema schema, Cursor in, int depth) throws IOException {
    checkDepth(depth);
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> in.readBoolean();
      case INT, LONG -> in.readLong();
      case ENUM -> {
        List<String> symbols = schema.getEnumSymbols();
        in.named(symbols.get(in.readIndex(symbols.size())).length());
      }
      case FLOAT -> in.take(Float.BYTES);
      case DOUBLE -> in.take(Double.BYTES);
      case FIXED -> in.take(schema.getFixedSize());
      case STRING, BYTES -> in.take(in.readLength());
      case UNION -> skip(schema.getTypes().get(in.readIndex(schema.getTypes().size())), in, depth);
      case RECORD -> {
        List<Schema.Field> fields = schema.getFields();
        for (int i = 0; i < fields.size(); i++) {
          in.named(DatumJson.nameBytes(fields.get(i)));
          skip(fields.get(i).schema(), in, depth + 1);
        }
      }
      case ARRAY -> skipItems(schema.getElementType(), false, in, depth + 1);
      case MAP -> skipItems(schema.getValueType(), true, in, depth + 1);
    }
  }

  private void skipItems(Schema item, boolean keyed, Cursor in, int depth) throws IOException {
    boolean empty = !keyed && takesNoBytes(item);
    for (long count; (count = in.readCount(empty)) > 0; ) {
      if (empty) {
        long before = in.nameBytes();
        skip(item, in, depth);
        in.named(
            (in.nameBytes() - before + "null,".length()) * Math.min(count, Cursor.EMPTY_ITEMS));
      }
      for (; count > 0 && !empty; count--) {
        if (keyed) {
          in.take(in.readLength());
        }
        skip(item, in, depth);
      }
    }
  }
}
