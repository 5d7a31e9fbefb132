package io.saring.schemas.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.saring.schemas.text.JsonText;
import io.saring.schemas.text.Unfit;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The function json_extract_string, for paths of member names and array indexes. */
final class JsonPath {
  private static final Pattern STEP =
      Pattern.compile("\\.\"([^\"]*)\"|\\.([^.\\[\"*]+)|\\[(\\d{1,9})]");

  /** A member's name, or else an element's index. */
  private record Step(@Nullable String name, int index) {}

  private final List<Step> steps = new ArrayList<>();

  private JsonPath(Arguments arguments) {
    String path = arguments.constantText(1, "path");
    if (!path.isEmpty() && !path.startsWith("$") && !path.startsWith("/")) {
      steps.add(new Step(path, 0));
      return;
    }
    Matcher step = STEP.matcher(path);
    int at = path.startsWith("$") ? 1 : 0;
    for (; step.region(at, path.length()).lookingAt(); at = step.end()) {
      String name = step.group(1) != null ? step.group(1) : step.group(2);
      steps.add(new Step(name, name == null ? Integer.parseInt(step.group(3)) : 0));
    }
    if (at < path.length()) {
      throw arguments.error(
          "cannot follow the path "
              + ValueText.quote(path)
              + ". Write it like '$.items[0].name', without wildcards.");
    }
  }

  static Node bind(Arguments arguments) {
    Arguments text = arguments.taking(2, Type.STRING, Type.STRING);
    JsonPath path = new JsonPath(text);
    return text.returning(Type.STRING, call -> call.values(row -> path.extract(call.text(0, row))));
  }

  private @Nullable String extract(String document) throws Unfit {
    try (JsonParser json = JsonText.FACTORY.createParser(document)) {
      if (json.nextToken() != null) {
        String found = follow(json) ? text(json) : null;
        // The rest is read too, so that broken JSON fails wherever the path points.
        while (!json.getParsingContext().inRoot()) {
          json.nextToken();
        }
        if (json.nextToken() == null && (found == null || UTF_8.newEncoder().canEncode(found))) {
          return found;
        }
      }
    } catch (IOException e) {
      throw malformed();
    }
    throw malformed();
  }

  private static Unfit malformed() {
    return new Unfit("was not given valid JSON");
  }

  private boolean follow(JsonParser json) throws IOException {
    for (Step step : steps) {
      String name = step.name();
      if (!json.hasToken(name == null ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
        return false;
      }
      for (int index = 0; ; index++) {
        if (json.nextToken().isStructEnd()) {
          return false;
        }
        boolean wanted = name == null ? index == step.index() : name.equals(json.currentName());
        if (name != null) {
          json.nextToken();
        }
        if (wanted) {
          break;
        }
        json.skipChildren();
      }
    }
    return true;
  }

  /** Numbers keep their spelling, so that a cast to decimal loses no digit. */
  private static @Nullable String text(JsonParser json) throws IOException {
    if (json.currentToken().isScalarValue()) {
      return json.hasToken(JsonToken.VALUE_NULL) ? null : json.getText();
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonText.FACTORY.createGenerator(text)) {
      do {
        if (json.currentToken().isNumeric()) {
          out.writeNumber(json.getText());
        } else {
          out.copyCurrentEvent(json);
        }
      } while (!out.getOutputContext().inRoot() && json.nextToken() != null);
    }
    return text.toString();
  }
}
