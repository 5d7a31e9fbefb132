package io.saring.transforms.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.typed.Conversion;
import io.saring.transforms.store.LocalStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReshaperTest {
  @TempDir Path folder;

  @Test
  void theResultIsTheFileThatTheNewRowsWouldHaveGiven() throws IOException {
    for (int seed = 0; seed < 60; seed++) {
      Random random = new Random(seed);
      RandomColumns columns = new RandomColumns(random);
      List<Field> old = columns.fields(4, 2);
      List<List<Object>> groups =
          IntStream.range(0, random.nextInt(4))
              .mapToObj(i -> columns.rows(old, 1 + random.nextInt(300)))
              .toList();

      List<Field> schema = new ArrayList<>();
      for (Field field : old) {
        schema.add(
            new Field(field.name(), field.type(), field.nullable() || random.nextBoolean(), "new"));
      }
      for (int i = random.nextInt(3); i > 0; i--) {
        schema.add(new Field("added" + i, columns.type(2), random.nextBoolean(), ""));
      }
      Collections.shuffle(schema, random);
      List<Object> fill = columns.rows(schema, 1);

      List<List<Object>> expected =
          groups.stream()
              .map(rows -> rows.stream().map(row -> reshape(row, old, schema, fill)).toList())
              .toList();
      Block fillRow = new RandomVectors(random).block(schema, fill);
      assertThat(rewrite(TestFiles.encode(old, groups, random), schema, fillRow.columns()))
          .as("seed %d", seed)
          .isEqualTo(TestFiles.encode(schema, expected, random));
    }
  }

  @Test
  void aColumnOfAnotherTypeIsWidenedAndOneThatIsGoneIsDropped() throws Exception {
    byte[] file =
        TestFiles.encode(
            List.of(Field.required("gone", Type.LONG), Field.optional("n", Type.INT)),
            List.of(List.of(Arrays.asList(1L, 7L), Arrays.asList(2L, null))),
            new Random(0));
    List<Field> schema = List.of(Field.optional("n", Type.decimal(30, 2)));
    Path result = Files.write(folder.resolve("new.parquet"), rewrite(file, schema, List.of()));
    try (DuckReader duck = new DuckReader()) {
      assertThat(duck.query("SELECT t::VARCHAR FROM '" + result + "' t"))
          .containsExactly("{'n': 7.00}", "{'n': NULL}");
    }
  }

  @Test
  void aNullCannotBecomeRequired() {
    byte[] file =
        TestFiles.encode(
            List.of(Field.optional("n", Type.INT)),
            List.of(TestFiles.column(2, i -> i == 0 ? 1L : null)),
            new Random(0));
    assertThatThrownBy(() -> rewrite(file, List.of(Field.required("n", Type.INT)), List.of()))
        .hasMessageContaining("the column n is required");
  }

  private static Object reshape(
      Object row, List<Field> old, List<Field> schema, List<Object> fill) {
    List<String> names = old.stream().map(Field::name).toList();
    List<Object> values = new ArrayList<>();
    for (Field field : schema) {
      int column = names.indexOf(field.name());
      values.add(
          column < 0 ? ((List<?>) fill.get(0)).get(values.size()) : ((List<?>) row).get(column));
    }
    return values;
  }

  private byte[] rewrite(byte[] file, List<Field> schema, List<Vector> fill) throws IOException {
    Files.write(folder.resolve("old.parquet"), file);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Reshaper reshaper = new Reshaper(schema, fill, ReshaperTest::widen)) {
      reshaper.rewrite(new LocalStore(folder), "old.parquet", out);
    }
    return out.toByteArray();
  }

  private static UnaryOperator<Vector> widen(Type from, Type to) {
    return values -> Conversion.of(from, to, Spelling.standard(null)).apply(values, new Faults());
  }
}
