package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** CSV as people save it. */
class CsvTest {
  private final Input csv = new Input("a.csv", "id: long", "full_name: string");

  @Test
  void findsTheSeparatorAndTheHeaderBelowTitles() throws Exception {
    for (String separator : List.of(",", ";", "\t", "|")) {
      String file = "Report, May; all\nid\n\nid#full_name\n1#Ayu".replace("#", separator);
      assertThat(csv.read(file)).containsExactly("5: 1|Ayu");
    }
  }

  @Test
  void matchesNamesInAnyCaseSpacingAndOrderAndNamesTheOthers() throws Exception {
    assertThat(csv.read(" Full Name ,extra,ID", "Ayu,x,1")).containsExactly("2: 1|Ayu");
    assertThat(csv.unknownFields).containsExactly("extra");
    assertThat(csv.columnsFound).containsExactly("id", "full_name");
  }

  @Test
  void prefersTheClosestNameAndRefusesATie() throws Exception {
    assertThat(csv.read("ID,id,full_name", "1,2,Ayu")).containsExactly("2: 2|Ayu");
    assertThatThrownBy(() -> csv.read("id,id,full_name", "1,2,Ayu"))
        .hasMessageContaining("line 1 has \"id\" twice");
  }

  @Test
  void ignoresMarksBlankRowsAndLineEndings() throws Exception {
    assertThat(csv.read("\uFEFFid,full_name\r\n\r\n,\r\n , ,\r\n1,\"A\r\nyu\"\r\n2,Budi"))
        .containsExactly("5: 1|A\r\nyu", "7: 2|Budi");
  }

  @Test
  void aLoneCarriageReturnInQuotesIsKeptAndCountsAsALine() throws Exception {
    assertThat(csv.read("id,full_name", "1,\"a\r\"", "2,b")).containsExactly("2: 1|a\r", "4: 2|b");
  }

  @Test
  void aFileWithNoRowsGivesNone() throws Exception {
    for (String file : List.of("", "\uFEFF", "id,full_name", "\n\n", ",,\n", ";;\n;;")) {
      assertThat(csv.read(file)).as(file).isEmpty();
    }
  }

  @Test
  void aFileWithNoHeaderIsUnreadable() {
    assertThatThrownBy(() -> csv.read("1,Ayu", "2,Budi"))
        .hasMessageContaining("no header that matches the contract: line 1 is \"1,Ayu\"")
        .hasMessageContaining("source.header");
  }

  @Test
  void aRowOfTheWrongWidthIsMalformedUnlessRagged() throws Exception {
    String file = "id,full_name\n1\n2,Budi,,\n3,Citra,x";
    assertThat(csv.read(file))
        .satisfiesExactly(
            row ->
                assertThat(row).startsWith("2: malformed, the row has 1 cell").contains("ragged"),
            row -> assertThat(row).isEqualTo("3: 2|Budi"),
            row -> assertThat(row).startsWith("4: malformed, the row has 3 cells where 2"));
    csv.ragged = true;
    assertThat(csv.read(file)).containsExactly("2: 1|null", "3: 2|Budi", "4: 3|Citra");
  }

  @Test
  void aRepeatedHeaderIsMalformedWithOrWithoutItsMark() throws Exception {
    assertThat(new Input("a.csv", "a: string", "b: string").read("\uFEFFa,b\na,b\n\uFEFFa,b\n1,2"))
        .containsExactly(
            "2: malformed, the row repeats the header",
            "3: malformed, the row repeats the header",
            "4: 1|2");
  }

  @Test
  void anEmptyCellIsNullOrTheDefaultAndQuotesMakeTheEmptyString() throws Exception {
    assertThat(csv.read("id,full_name", "1,", "\"\",\"\""))
        .containsExactly("2: 1|null", "3: null|");
    assertThat(new Input("a.csv", "id: long", "n: int = 5", "s: string = x").read("id,n", "1,"))
        .containsExactly("2: 1|5|x");
  }

  @Test
  void aSpaceAfterEverySeparatorIsPadding() throws Exception {
    assertThat(csv.read("id, full_name", "1, Ayu", "2, \"Budi, S.T.\""))
        .containsExactly("2: 1|Ayu", "3: 2|Budi, S.T.");
    assertThat(csv.read("id, \"a, b\", full_name", "1, \"x,y\", Ayu")).containsExactly("2: 1|Ayu");
    assertThat(csv.read("id, full_name", "1,", "2, Ayu")).containsExactly("2: 1|null", "3: 2|Ayu");
    assertThat(csv.read("id, full_name, x", "1, Ayu,\"x,y\"")).containsExactly("2: 1|Ayu");
    assertThat(csv.read("id,\"full_name\"", "1, Ayu")).containsExactly("2: 1| Ayu");
    assertThat(csv.read("id,full_name", "1, Ayu")).containsExactly("2: 1| Ayu");
  }

  @Test
  void aStrayQuoteSpoilsOnlyItsLine() throws Exception {
    assertThat(
            csv.read(
                "id,full_name",
                "1,5\" disk",
                "2,\"open",
                "3,\"Citra\"",
                "4,\"a\"b",
                "5,\"x",
                "6,y"))
        .containsExactly(
            "2: 1|5\" disk",
            "3: malformed, the quote that opens cell 2 is never closed",
            "4: 3|Citra",
            "5: malformed, text follows the closing quote of cell 2; a quote inside quotes must be doubled",
            "6: malformed, the quote that opens cell 2 is never closed",
            "7: 6|y");
  }

  @Test
  void withoutAHeaderCellsFollowTheContractOrTheirPositions() throws Exception {
    csv.header = false;
    assertThat(csv.read("1;Ayu", "2;Budi")).containsExactly("1: 1|Ayu", "2: 2|Budi");
    Input positions = new Input("a.csv", "id: long from 3", "name: string from 1");
    assertThat(positions.read("who,x,number", "Ayu,x,1")).containsExactly("2: 1|Ayu");
    positions.header = false;
    assertThat(positions.read("Ayu,x,1,y")).containsExactly("1: 1|Ayu");
  }

  @Test
  void aGivenSeparatorIsTheOnlyOneTried() throws Exception {
    csv.separator = '^';
    assertThat(csv.read("id^full_name", "1^a,b;c")).containsExactly("2: 1|a,b;c");
  }

  @Test
  void nullWordsAreNullAndNotTheDefault() throws Exception {
    Input input = new Input("a.csv", "n: int = 5", "s: string");
    assertThat(input.read("n,s", "NA,NA").get(0)).contains("list it in source.nulls");
    input.nulls = List.of("NA");
    assertThat(input.read("n,s", " NA ,NA", "1,NAB")).containsExactly("2: null|null", "3: 1|NAB");
  }

  @Test
  void anAlternativeWithNoValueYieldsToTheNext() throws Exception {
    Input input = new Input("a.csv", "n: int from a, b = 9");
    input.nulls = List.of("NA");
    assertThat(input.read("a,b,c", "1,2,x", ",2,x", "\"\",2,x", "NA,2,x", "\"\",NA,x", ",,x"))
        .containsExactly("2: 1", "3: 2", "4: 2", "5: 2", "6: null", "7: 9");
  }

  @Test
  void whatCouldMeanTwoThingsNamesTheSetting() throws Exception {
    Input input = new Input("a.csv", "n: long", "day: date", "s: string");
    assertThat(input.read("n,day,s\n1.000,05/06/2026,café".getBytes(ISO_8859_1)).get(0))
        .contains("source.locale", "format", "source.encoding");
  }

  @Test
  void aDecimalCommaDoesNotSeparateTheOnlyColumn() throws Exception {
    Input input = new Input("a.csv", "total: decimal(12,2)");
    input.locale = Locale.forLanguageTag("id-ID");
    assertThat(input.read("total", "1.950.000,50")).containsExactly("2: 1950000.50");
  }
}
