package io.saring.pipeline.config;

import io.saring.schemas.UsageException;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a YAML file that knows its place, so that every complaint can name it. */
final class Setting {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)}");

  private final YamlFile file;
  private final String name;
  private final Node node;
  private final int line;

  Setting(YamlFile file, String name, Node node, int line) {
    this.file = file;
    this.name = name;
    this.node = node;
    this.line = line;
  }

  /** The key that it stands under. */
  String name() {
    return name;
  }

  UsageException error(String message) {
    return new UsageException(file.name() + ":" + line + ": " + message);
  }

  /** Gives the place to a complaint from code that knows nothing of files. */
  <T> T at(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException e) {
      throw error(name + ": " + e.getMessage());
    }
  }

  <T> T as(Function<String, T> reader) {
    String text = text();
    return at(() -> reader.apply(text));
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  boolean isUnquoted() {
    return node instanceof ScalarNode scalar && scalar.isPlain();
  }

  /** The text as written, whatever type YAML would give it, with variables filled in. */
  String text() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(
          name
              + " takes one value, not a list or a map. If the value starts with { or [, put it in quotes.");
    }
    if (isNull() && scalar.getValue().isEmpty()) {
      throw error(name + " has no value. Give it one, or remove it.");
    }
    return VARIABLE
        .matcher(scalar.getValue())
        .replaceAll(
            variable -> {
              String value = file.environment().get(variable.group(1));
              if (value == null) {
                throw error(
                    "the environment has no " + variable.group(1) + ". Set it before the run.");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error(name + " is true or false, not \"" + text() + "\".");
    };
  }

  <E extends Enum<E>> E choice(Class<E> type) {
    List<E> values = List.of(type.getEnumConstants());
    List<String> names =
        values.stream().map(value -> value.name().toLowerCase(Locale.ROOT)).toList();
    int chosen = names.indexOf(text().toLowerCase(Locale.ROOT));
    if (chosen < 0) {
      throw error("unknown " + name + " \"" + text() + "\". " + Names.suggest(text(), names));
    }
    return values.get(chosen);
  }

  /** The items of a list. A single value is a list of one. */
  List<Setting> items() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream()
          .map(item -> new Setting(file, name, item, YamlFile.lineOf(item)))
          .toList();
    }
    return List.of(this);
  }

  List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  /** The members of a map whose keys are the author's own, in the order written. */
  List<Setting> members() {
    if (isNull()) {
      return List.of();
    }
    if (!(node instanceof MappingNode map)) {
      throw error(name + " takes a map: one \"name: value\" on each indented line.");
    }
    Map<String, Setting> members = new LinkedHashMap<>();
    for (NodeTuple pair : map.getValue()) {
      int keyLine = YamlFile.lineOf(pair.getKeyNode());
      String key = new Setting(file, "a key under " + name, pair.getKeyNode(), keyLine).text();
      Setting member = new Setting(file, key, pair.getValueNode(), keyLine);
      if (map.getFlowStyle() == DumperOptions.FlowStyle.FLOW) {
        member.refuseIfCutAtComma();
      }
      if (members.put(key, member) != null) {
        throw member.error("\"" + key + "\" stands twice under " + name + ". Remove one.");
      }
    }
    return List.copyOf(members.values());
  }

  /** A map that may have only these keys. */
  Section section(String... keys) {
    Section section = openSection();
    for (Setting member : members()) {
      if (!List.of(keys).contains(member.name)) {
        throw member.error(
            "unknown key \""
                + member.name
                + "\" under "
                + name
                + ". "
                + Names.suggest(member.name, List.of(keys)));
      }
    }
    return section;
  }

  /** A map that may have any keys. */
  Section openSection() {
    return new Section(
        this, members().stream().collect(Collectors.toMap(Setting::name, member -> member)));
  }

  private void refuseIfCutAtComma() {
    if (!isUnquoted()) {
      return;
    }
    String written = ((ScalarNode) node).getValue();
    String rest = file.textFrom(node);
    int depth = 0;
    for (int i = 0;
        i < rest.length()
            && rest.startsWith(",", written.length())
            && (i < written.length() || depth > 0);
        i++) {
      depth += rest.charAt(i) == '(' ? 1 : rest.charAt(i) == ')' ? -1 : 0;
      if (depth == 0 && i > written.length()) {
        throw error(
            "inside {...}, YAML ends a value at a comma. Write it in quotes: "
                + name
                + ": "
                + ValueText.jsonString(rest.substring(0, i + 1)));
      }
    }
  }
}
