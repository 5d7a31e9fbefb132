package io.saring.pipeline.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.schemas.UsageException;
import io.saring.transforms.warehouse.Postgres;
import io.saring.transforms.warehouse.WarehouseSettings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarehouseReaderTest {
  private static WarehouseSettings read(String yaml) {
    YamlFile file = new YamlFile("p.yaml", yaml, Map.of("SECRET", Postgres.PASSWORD));
    return WarehouseReader.read(file.root("warehouse"), Path.of("/shop"), "orders");
  }

  @Test
  void startsASqlitePathAtThePipelineFileAndKeepsTheOrderOfSummaries() {
    WarehouseSettings settings =
        read(
            """
            url: jdbc:sqlite:db/w.db?busy_timeout=5
            summaries:
              z: SELECT ';' /* ; */ AS "a;"; -- done
              a: (select $x$;)$x$, E'\\';')
            """);
    assertThat(settings.url()).isEqualTo("jdbc:sqlite:/shop/db/w.db?busy_timeout=5");
    assertThat(settings.table()).isEqualTo("orders");
    assertThat(settings.summaries())
        .containsExactly(
            Map.entry("z", "SELECT ';' /* ; */ AS \"a;\""),
            Map.entry("a", "(select $x$;)$x$, E'\\';')"));
  }

  @Test
  void hidesSecrets() {
    WarehouseSettings settings =
        read(
            """
            url: jdbc:postgresql://127.0.0.1/shop?sslpassword=${SECRET}
            password: ${SECRET}
            table: mart.orders
            """);
    assertThat(settings.password()).isEqualTo(Postgres.PASSWORD);
    assertThat(settings).hasToString("mart.orders in jdbc:postgresql://127.0.0.1/shop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          jdbc:mysql://127.0.0.1/a?password=${SECRET} | table: t                        | 1 | SQLite or PostgreSQL
          jdbc:postgresql://me:${SECRET}@127.0.0.1/a  | table: t                        | 1 | settings of their own
          "jdbc:sqlite::memory:"                      | table: t                        | 1 | path of a file
          jdbc:postgresql:a                           | table: a.b.c                    | 2 | too many dots
          jdbc:postgresql:a                           | table: 日本日本日本日本日本日本日本日本日本日本日本 | 2 | 63 bytes
          jdbc:postgresql:a                           | summaries: {a.b: SELECT 1}      | 2 | without a dot
          jdbc:sqlite:w                               | table: _Saring                  | 2 | reserved
          jdbc:sqlite:w                               | tabel: t                        | 2 | unknown key
          jdbc:sqlite:w                               | summaries: {ORDERS: SELECT 1}   | 2 | the same table
          jdbc:sqlite:w                               | summaries: {s: DROP TABLE t}    | 2 | Start it with SELECT
          jdbc:sqlite:w                               | summaries: {s: SELECT 1; END}   | 2 | follows the semicolon
          jdbc:sqlite:w                               | summaries: {s: SELECT 1) x (}   | 2 | no partner
          """)
  void namesThePlaceAndTheFix(String url, String setting, int line, String complaint) {
    assertThatThrownBy(() -> read("url: " + url + "\n" + setting))
        .isInstanceOf(UsageException.class)
        .hasMessageStartingWith("p.yaml:" + line + ": ")
        .hasMessageContaining(complaint)
        .hasMessageNotContaining(Postgres.PASSWORD);
  }
}
