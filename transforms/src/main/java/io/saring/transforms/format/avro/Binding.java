package io.saring.transforms.format.avro;

import io.saring.schemas.contract.Contract;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.format.typed.Projection;
import java.util.Objects;
import org.apache.avro.Schema;

/** A writer's schema bound to a contract. */
record Binding(String schemaText, Projection projection, DatumDecoder decoder) {
  static Binding of(String schemaText, Contract contract, ReadOptions options)
      throws UnreadableException {
    Schema schema;
    NaturalTypes types;
    try {
      // Names and defaults that other writers allow do not hinder reading.
      schema = new Schema.Parser().setValidate(false).setValidateDefaults(false).parse(schemaText);
      types = new NaturalTypes(schema);
    } catch (RuntimeException e) {
      // Avro's parser throws all sorts, and no store is involved here.
      String cause = Objects.toString(e.getMessage(), "").lines().findFirst().orElse("");
      throw new UnreadableException(
          "the schema in its header cannot be used ("
              + cause
                  .substring(0, Math.min(cause.length(), 200))
                  .replaceFirst("^[\\w.]+Exception: ", "")
              + "). Ask for the file again.");
    }
    Projection projection = new Projection(types.fields(), types, contract, options);
    return new Binding(schemaText, projection, new DatumDecoder(schema, projection.needed()));
  }
}
