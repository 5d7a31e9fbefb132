package io.saring.transforms.format.typed;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import io.saring.schemas.check.Parsed;
import io.saring.schemas.contract.Column;
import io.saring.schemas.contract.Contract;
import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import io.saring.transforms.format.ReadOptions;
import io.saring.transforms.format.avro.AvroFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProjectionTest {
  private final List<Field> fields = new ArrayList<>();
  private final List<Vector> vectors = new ArrayList<>();
  private final List<Column> columns = new ArrayList<>();
  private ReadOptions options = ReadOptions.DEFAULTS;

  @Test
  void anAbsentFieldTakesTheDefaultAndANullStaysNull() {
    source("extra", "int", "0", "0");
    source("Order ID", "int", "1", null);
    column("order_id", "5", "order_id");
    column("diskon", "0", "diskon");
    assertThat(rows()).containsExactly("1|0", "null|0");
    assertThat(projection().needed()).containsExactly(1);
    assertThat(projection().columnsFound()).containsExactly("order_id");
    assertThat(projection().unknownFields()).containsExactly("extra");
  }

  @Test
  void pathsLeadIntoStructsListsMapsAndJson() {
    source(
        "a",
        "struct<b: list<map<json>>, other: int>",
        "{\"b\": [{\"K\": {\"n\": 1}}]}",
        "{\"b\": [{\"k\": null}]}",
        "{\"b\": []}",
        null,
        "{\"b\": [{\"k\": {\"n\": null}}]}");
    column("n", "9", "a.b[0].k.n");
    assertThat(rows()).containsExactly("1", "9", "9", "9", "null");
    assertThat(projection().unknownFields()).containsExactly("a.other");
  }

  @Test
  void theFirstAlternativeWithAValueDecidesEvenIfItIsBad() {
    source("new", "string", "1", null, "x", null);
    source("old.name", "long", "2", "2", "2", null);
    column("n", "9", "missing", "new", "old.name");
    assertThat(rows()).containsExactly("1", "2", "n: \"x\" is not a number", "null");
  }

  @Test
  void aPositionCountsFieldsFromOne() {
    source("a", "int", "1");
    source("b", "int", "2");
    columns.add(
        new Column(
            Field.optional("n", Type.LONG),
            List.of(Origin.at(3), Origin.at(2)),
            List.of(),
            null,
            null,
            null));
    assertThat(rows()).containsExactly("2");
  }

  @Test
  void theClosestSpellingWinsAndATieIsAFault() {
    source("ID", "int", "1");
    source("Id", "int", "2");
    column("a", null, "Id");
    assertThat(rows()).containsExactly("2");
    columns.clear();
    column("a", null, "id");
    assertThat(rows())
        .containsExactly(
            "a: the source has two fields that could be id; spell one of them exactly");
  }

  @Test
  void wordsForNullApplyToTextAndNumbers() {
    options = new ReadOptions(null, "UTF-8", null, true, List.of("NA", "-999"), false, null, null);
    source("a", "string", " NA ", "1");
    source("b", "double", "2", "-999");
    column("a", "9", "a");
    column("b", "9", "b");
    assertThat(rows()).containsExactly("null|2", "1|null");
  }

  private void source(String name, String type, String... values) {
    fields.add(Field.optional(name, TypeParser.parse(type)));
    vectors.add(ConversionTest.vector(TypeParser.parse(type), values));
  }

  private void column(String name, String fallback, String... from) {
    List<Origin> origins = Stream.of(from).map(Origin::named).toList();
    columns.add(
        new Column(Field.optional(name, Type.LONG), origins, List.of(), fallback, null, null));
  }

  private Projection projection() {
    return new Projection(fields, new Contract(columns, null, List.of(), List.of(), null), options);
  }

  private List<String> rows() {
    Projection projection = projection();
    int size = vectors.get(0).size();
    Block block =
        new Block(size, IntStream.of(projection.needed()).mapToObj(vectors::get).toList());
    Parsed parsed = projection.apply(block, new Faults());
    List<Field> stored = columns.stream().map(Column::field).toList();
    return IntStream.range(0, size).mapToObj(row -> AvroFiles.values(parsed, stored, row)).toList();
  }
}
