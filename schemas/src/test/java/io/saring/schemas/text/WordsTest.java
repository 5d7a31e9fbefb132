package io.saring.schemas.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Booleans, bytes and JSON. */
class WordsTest {
  @Test
  void theUsualBooleansNeedNoFormat() {
    Parsing parsing = Parsing.of("boolean");
    assertThat(Stream.of("TRUE", " Yes ", "1").map(parsing::read)).containsOnly("true");
    assertThat(Stream.of("false", "NO", "0").map(parsing::read)).containsOnly("false");
    assertThat(parsing.read("ya")).contains("format");
  }

  @Test
  void aFormatLeavesOnlyTrueAndFalseBesideItsOwnWords() {
    Parsing coded = Parsing.of("boolean", "1/2");
    assertThat(Stream.of("1", "2", "true", "0").map(coded::read))
        .containsExactly("true", "false", "true", "! is not 1/2");
  }

  @Test
  void bytesAreBase64AndJsonIsOneValue() {
    assertThat(Parsing.of("bytes").read("/wA=")).isEqualTo("/wA=");
    assertThat(Parsing.of("bytes").read("a b")).contains("is not base64");
    assertThat(Parsing.of("json").read("{\"a\": 1}")).isEqualTo("{\"a\": 1}");
    assertThat(Stream.of("", "{", "1 2", "\"\\x\"", "[\"a").map(Parsing.of("json")::read))
        .allMatch(result -> result.startsWith("!"));
  }
}
