package io.saring.transforms.source.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/*.csv       | a.csv        | true
          in/*.csv       | a.csv.tmp    | false
          in/*.csv       | sub/a.csv    | false
          in/*.csv       | .a.csv       | false
          in/*.csv       | ~$a.csv      | false
          in/.*.csv      | .a.csv       | true
          in/**/*.csv    | a.csv        | true
          in/**/*.csv    | x/y/a.csv    | true
          in/**/*.csv    | .git/a.csv   | false
          in/**.csv      | x/a.csv      | true
          a?.{csv,tsv}   | a1.tsv       | true
          a?.{csv,tsv}   | a.tsv        | false
          a[0-9].csv     | a7.csv       | true
          a[!0-9].csv    | a7.csv       | false
          a[!-z].csv     | a7.csv       | true
          a[.-9]b.csv    | a/b.csv      | false
          a (1)+$.csv    | a (1)+$.csv  | true
          """)
  void matchesBelowItsFolder(String glob, String key, boolean expected) {
    assertThat(new Glob(glob).matches(key)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          o_{day}.csv                 | o_2026-01-15.csv       | 2026-01-15
          in/{day:yyyy/MM/dd}/*.csv   | 2026/01/15/a.csv       | 2026-01-15
          {month:yyyyMM}.csv          | 202602.csv             | 2026-02-01
          x{m:yyyy'd'MM}.csv          | x2026d02.csv           | 2026-02-01
          {d:dd-MMM-yyyy}.csv         | 15-jan-2026.csv        | 2026-01-15
          *{d:d-M-yyyy}.csv           | sales15-1-2026.csv     | 2026-01-15
          *{d:yyyyMMdd}*.csv          | x20260115093000.csv    | 2026-01-15
          """)
  void findsTheDate(String glob, String key, LocalDate expected) {
    assertThat(new Glob(glob).date(key)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/                 | names a folder
          {a}_{b}.csv         | may hold one date
          {d:YYYY-MM-DD}.csv  | Letter case matters
          {2026}.csv          | neither a date
          o_{day.csv          | never closed
          a[z-a].csv          | between [ and ]
          """)
  void explainsAMistake(String glob, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Glob(glob))
        .withMessageContaining(advice);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a[1].csv", "**?.csv", "${HOME}{a,b}.csv", "[!x]/{day}/\\[]].csv"})
  void anEscapedPathMatchesOnlyItself(String path) {
    Glob glob = new Glob(Glob.escape(path));
    assertThat(glob.matches(path)).isTrue();
    assertThat(glob.matches("a1.csv")).isFalse();
    assertThat(glob.dateName()).isNull();
  }
}
