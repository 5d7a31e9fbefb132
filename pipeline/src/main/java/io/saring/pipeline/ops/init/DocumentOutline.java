package io.saring.pipeline.ops.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/** Finds where the records of a JSON file lie: one to a line, or in an array within a wrapper. */
final class DocumentOutline {
  private static final int MAX_DEPTH = 8;
  private static final int ENOUGH_RECORDS = 10_000;

  private boolean isLines;
  private @Nullable String records;
  private int mostRecords;

  private DocumentOutline() {}

  static DocumentOutline of(Sample sample, JsonFactory factory) {
    DocumentOutline outline = new DocumentOutline();
    try (InputStream bytes = sample.bytes();
        JsonParser json =
            sample.charset().equals(UTF_8)
                ? factory.createParser(bytes)
                : factory.createParser(new InputStreamReader(bytes, sample.charset()))) {
      outline.walk(json);
    } catch (IOException e) {
      // The reading that follows meets the same fault, and words it better.
    }
    return outline;
  }

  boolean isLines() {
    return isLines;
  }

  /** The path of the longest array of objects, if the file is a single object that has one. */
  @Nullable String records() {
    return records;
  }

  private void walk(JsonParser json) throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      return;
    }
    int firstLine = json.currentLocation().getLineNr();
    search(json, "", 0);
    int lastLine = json.currentLocation().getLineNr();
    if (mostRecords < ENOUGH_RECORDS && json.nextToken() != null) {
      isLines = firstLine == lastLine && json.currentLocation().getLineNr() > lastLine;
      records = null;
    }
  }

  private void search(JsonParser json, String prefix, int depth) throws IOException {
    while (mostRecords < ENOUGH_RECORDS && json.nextToken() == JsonToken.FIELD_NAME) {
      String key = json.currentName();
      JsonToken token = json.nextToken();
      if (!key.matches("[^.\\[\\]$]+") || depth == MAX_DEPTH) {
        json.skipChildren();
      } else if (token == JsonToken.START_OBJECT) {
        search(json, prefix + key + ".", depth + 1);
      } else if (token == JsonToken.START_ARRAY) {
        int objects = countObjects(json);
        if (objects > mostRecords) {
          mostRecords = objects;
          records = prefix + key;
        }
      }
    }
  }

  private static int countObjects(JsonParser json) throws IOException {
    int objects = 0;
    while (objects < ENOUGH_RECORDS && json.nextToken() != JsonToken.END_ARRAY) {
      objects += json.currentToken() == JsonToken.START_OBJECT ? 1 : 0;
      json.skipChildren();
    }
    return objects;
  }
}
