package io.saring.schemas.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypeParserTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "long",
        "time",
        "decimal(38,38)",
        "timestamptz(9)",
        "map<list<json>>",
        "struct<a: int, \"unit \"\"price\"\"\": struct<\"b: <c>\": bytes>>"
      })
  void readsWhatATypePrints(String text) {
    assertThat(TypeParser.parse(text)).hasToString(text);
  }

  @Test
  void ignoresCaseAndSpacesButKeepsMemberNames() {
    assertThat(TypeParser.parse(" STRUCT < Harga:Decimal( 12 ) , मूल्य: int> "))
        .hasToString("struct<Harga: decimal(12,0), \"मूल्य\": int>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          strng                  | Did you mean "string"?
          varchar(20)            | Did you mean "string"?
          decimal                | such as "decimal(12,2)"
          decimal(39,2)          | from 1 to 38
          timestamp(3)           | 9 if written timestamp(9)
          list<int               | expected ">" but found the end
          int int                | expected nothing more
          map<string, long>      | as in map<long>
          struct<>               | expected a member's name
          struct<"": int>        | expected a member's name
          struct<,: int>         | expected a member's name
          struct<a: int, A: int> | two members named "A"
          """)
  void explainsAMistake(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypeParser.parse(text))
        .withMessageContaining(advice);
  }

  @Test
  void refusesEndlessNesting() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TypeParser.parse("list<".repeat(100_000)))
        .withMessageContaining("32 levels");
  }
}
