package io.saring.pipeline.config;

import io.saring.schemas.UsageException;
import io.saring.transforms.store.IoErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** The text of a YAML file, under the name that messages call it by. */
record YamlFile(String name, String text, Map<String, String> environment) {
  private static final int MAX_BYTES = 3 << 20;
  private static final int MAX_DEPTH = 200;
  private static final int LONGEST_HINT = 500;

  static YamlFile read(Path path, Map<String, String> environment) {
    try (InputStream bytes = Files.newInputStream(path)) {
      if (Files.size(path) > MAX_BYTES) {
        throw new UsageException(
            path + " is over 3 MiB, too large for a pipeline file. Is it the data instead?");
      }
      return new YamlFile(path.toString(), IOUtils.toString(new UnicodeReader(bytes)), environment);
    } catch (CharacterCodingException e) {
      throw new UsageException(path + " is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw new UsageException("cannot read " + path + ": " + IoErrors.describe(e));
    }
  }

  Setting root(String title) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(10_000);
    try {
      Node root =
          new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options)
              .getSingleNode();
      if (root == null) {
        throw new UsageException(name + ":1: the file is empty.");
      }
      return new Setting(this, title, root, lineOf(root));
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark() != null ? e.getProblemMark() : e.getContextMark();
      throw new UsageException(
          name
              + ":"
              + (mark.getLine() + 1)
              + ": this is not valid YAML: "
              + e.getProblem()
              + ". Indent with spaces, and put a whole value in quotes if it starts with * or a quote, or holds any of : { } [ ]");
    } catch (YAMLException e) {
      throw new UsageException(name + ": this is not valid YAML: " + e.getMessage());
    }
  }

  static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }

  /** Some of the text from where a node starts. */
  String textFrom(Node node) {
    int start = text.offsetByCodePoints(0, node.getStartMark().getIndex());
    return text.substring(start, Math.min(text.length(), start + LONGEST_HINT));
  }
}
