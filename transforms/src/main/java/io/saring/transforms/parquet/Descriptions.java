package io.saring.transforms.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;

/** The descriptions of a file's columns, kept in its footer as one JSON object. */
final class Descriptions {
  private static final String KEY = "saring.descriptions";

  private Descriptions() {}

  /** The footer's keys and values. */
  static Map<String, String> of(List<Field> fields) {
    StringJoiner json = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (Field field : fields) {
      if (!field.description().isEmpty()) {
        json.add(
            ValueText.jsonString(field.name()) + ":" + ValueText.jsonString(field.description()));
      }
    }
    return json.length() == 0 ? Map.of() : Map.of(KEY, json.toString());
  }

  static List<Field> addTo(List<Field> fields, FileMetaData footer) throws BadParquetException {
    Map<String, String> byName = new HashMap<>();
    for (int i = 0; i < footer.getKey_value_metadataSize(); i++) {
      KeyValue entry = footer.getKey_value_metadata().get(i);
      if (entry.getKey().equals(KEY) && entry.isSetValue()) {
        parse(entry.getValue(), byName);
      }
    }
    return fields.stream()
        .map(f -> new Field(f.name(), f.type(), f.nullable(), byName.getOrDefault(f.name(), "")))
        .toList();
  }

  private static void parse(String json, Map<String, String> byName) throws BadParquetException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          byName.put(parser.currentName(), parser.getText());
        }
      }
    } catch (IOException e) {
      throw BadParquetException.damaged("its column descriptions do not parse");
    }
  }
}
