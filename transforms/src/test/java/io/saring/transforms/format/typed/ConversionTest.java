package io.saring.transforms.format.typed;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.block.BytesBuilder;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import io.saring.transforms.parquet.RandomColumns;
import io.saring.transforms.parquet.RandomVectors;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ConversionTest {
  private static final Spelling PLAIN = Spelling.standard(null);

  @Test
  void numbersAreKeptExactlyOrRefused() {
    assertThat(convert("long", "int", "7", "3000000000", null))
        .containsExactly("7", "3000000000 is out of range for int", null);
    assertThat(convert("decimal(6,3)", "decimal(30,2)", "1.500", "1.505"))
        .containsExactly("1.50", "1.505 has more decimals than decimal(30,2) holds");
    assertThat(convert("long", "double", "9007199254740993"))
        .containsExactly("9007199254740993 has more digits than a double holds");
    assertThat(convert("double", "boolean", "1.0")).containsExactly("true");
  }

  @Test
  void noPartOfATimeIsDropped() {
    assertThat(convert("timestamp", "date", "2026-01-15 00:00", "2026-01-15 10:00"))
        .containsExactly(
            "2026-01-15",
            "\"2026-01-15 10:00:00\" has a time of day, which a date would lose; use timestamp");
    assertThat(convert("timestamptz", "timestamp", "2026-01-15 10:00Z").get(0))
        .contains("use timestamptz");
    assertThat(convert("timestamp", "timestamptz", "2026-01-15 10:00").get(0))
        .contains("set timezone");
    assertThat(convert("timestamp(9)", "timestamp", "2026-01-15 10:00:00.000000001").get(0))
        .contains("has digits beyond microseconds");
    assertThat(
            convert(
                Spelling.standard(ZoneId.of("Asia/Jakarta")),
                "timestamp",
                "timestamptz",
                "2026-01-15 10:00"))
        .containsExactly("2026-01-15 03:00:00+00");
  }

  @Test
  void textAndNumbersFollowTheColumnsFormats() {
    Spelling spelling = new Spelling(List.of("dd/MM/yyyy", "epoch_seconds"), null, null, true);
    assertThat(convert(spelling, "string", "date", "05/06/2026")).containsExactly("2026-06-05");
    assertThat(convert(spelling, "double", "timestamptz", "1.7e9"))
        .containsExactly("2023-11-14 22:13:20+00");
    assertThat(convert("long", "timestamp", "1700000000").get(0)).contains("such as epoch_seconds");
    assertThat(convert("bytes", "string", "YQ==", "/w=="))
        .containsExactly("a", "\"\uFFFD\" is not UTF-8; use the type bytes");
  }

  @Test
  void typesThatDoNotConvertFaultEachValue() {
    assertThat(convert("boolean", "long", "true", null))
        .containsExactly(
            "true has the type boolean, which does not convert to long; change the column's type",
            null);
  }

  @Test
  void nestedValuesConvertByMemberAndNameThePlaceOfAFault() {
    assertThat(
            convert(
                "json",
                "list<struct<a: int, b: map<string>>>",
                "[{\"B\": {\"k\": 1.50}, \"x\": [], \"a\": \"7\"}, null, {}]",
                "[{\"a\": 1}, {\"a\": 7.5}]",
                "{}",
                "null"))
        .containsExactly(
            "[{\"a\":7,\"b\":{\"k\":\"1.50\"}},null,{\"a\":null,\"b\":null}]",
            "[1]: a: \"7.5\" is not a whole number",
            "\"{}\" is not an array",
            null);
  }

  /** Between any two types, each row converts as it would alone. */
  @Property(tries = 1500, seed = "1")
  void aRowIsAValueOrAFaultWhateverItsNeighbours(@ForAll long seed) {
    Random random = new Random(seed);
    RandomColumns columns = new RandomColumns(random);
    Type from = columns.type(random.nextInt(3));
    Type to = columns.type(random.nextInt(3));
    Vector values = randomVector(from, random);
    List<String> together = outcomes(Conversion.of(from, to, PLAIN), to, values);
    for (int row = 0; row < values.size(); row++) {
      VectorBuilder alone = VectorBuilder.of(from, 1);
      alone.addFrom(values, row);
      assertThat(outcomes(Conversion.of(from, to, PLAIN), to, alone.build()))
          .as("%s to %s", from, to)
          .containsExactly(together.get(row));
      assertThat(together.get(row) == null).isEqualTo(values.isNull(row));
    }
  }

  @Property(tries = 300, seed = "2")
  void anyValueComesBackFromJson(@ForAll long seed) {
    Random random = new Random(seed);
    RandomColumns columns = new RandomColumns(random);
    Type type = Type.list(columns.type(2));
    Vector values = randomVector(type, random);
    Conversion there = Conversion.of(type, Type.JSON, PLAIN);
    assertThat(outcomes(there.then(Conversion.of(Type.JSON, type, PLAIN)), type, values))
        .isEqualTo(outcomes(Conversion.IDENTITY, type, values));
  }

  private static Vector randomVector(Type type, Random random) {
    List<Field> fields = List.of(Field.optional("v", type));
    List<Object> rows = new RandomColumns(random).rows(fields, 8);
    Vector scattered = new RandomVectors(random).block(fields, rows).column(0);
    Vector decoded = Members.gather(type, scattered, IntStream.range(0, 8).toArray());
    return random.nextBoolean()
        ? decoded
        : new DictionaryVector(8, random.ints(8, 0, 8).toArray(), decoded.flat());
  }

  /** A vector from text, which is JSON for a nested type. */
  static Vector vector(Type type, String... texts) {
    VectorBuilder text = VectorBuilder.of(Type.STRING, 0);
    for (String value : texts) {
      if (value == null) {
        text.addNull();
      } else {
        ((BytesBuilder) text).add(value);
      }
    }
    Faults faults = new Faults();
    Conversion parse =
        type.isNested()
            ? Conversion.of(Type.STRING, type, PLAIN)
            : FlatConversions.parse(TextParser.of(type, PLAIN), type);
    Vector values = parse.apply(text.build(), faults);
    assertThat(faults.isEmpty()).isTrue();
    return values;
  }

  private static List<String> convert(String from, String to, String... texts) {
    return convert(PLAIN, from, to, texts);
  }

  private static List<String> convert(Spelling spelling, String from, String to, String... texts) {
    Type source = TypeParser.parse(from);
    Type target = TypeParser.parse(to);
    return outcomes(Conversion.of(source, target, spelling), target, vector(source, texts));
  }

  private static List<String> outcomes(Conversion conversion, Type to, Vector values) {
    Faults faults = new Faults();
    Vector converted = conversion.apply(values, faults);
    assertThat(faults.rows().stream().allMatch(converted::isNull)).isTrue();
    return IntStream.range(0, values.size())
        .mapToObj(row -> faults.has(row) ? faults.message(row) : ValueText.of(to, converted, row))
        .toList();
  }
}
