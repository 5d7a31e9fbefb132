package io.saring.pipeline.config;

import static io.saring.pipeline.config.Trial.HEAD;
import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.contract.Contract;
import io.saring.schemas.contract.Rule;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroImportTest {
  private static final String FROM = "contract:\n  from: s.avsc\n";

  private final Trial trial;

  AvroImportTest(@TempDir Path folder) {
    trial = new Trial(folder);
  }

  private void fields(String... fields) {
    String schema = "{`type`:`record`,`name`:`R`,`fields`:[\n" + String.join(",\n", fields) + "]}";
    trial.write("s.avsc", schema.replace('`', '"'));
  }

  @Test
  void takesTypesDocsDefaultsAndAliases() throws Exception {
    fields(
        "{`name`:`qty`,`type`:`int`,`doc`:`Items sold`,`aliases`:[`jumlah`]}",
        "{`name`:`diskon`,`type`:`long`,`default`:5}",
        "{`name`:`day`,`type`:[`null`,{`type`:`int`,`logicalType`:`date`}],`default`:null}");
    Contract contract = trial.contract(FROM);
    assertThat(Trial.columns(contract)).containsExactly("qty int", "diskon long?", "day date?");
    assertThat(contract.fields().get(0).description()).isEqualTo("Items sold");
    assertThat(trial.stored(contract, 0, "{`jumlah`:3}")).isEqualTo("3");
    assertThat(trial.stored(contract, 1, "{`qty`:3}")).isEqualTo("5");
  }

  @Test
  void anEnumIsARuleUnlessItHasADefault() throws Exception {
    fields(
        "{`name`:`end`,`type`:[`null`,{`type`:`enum`,`name`:`E`,`symbols`:[`A`,`B`]}]}",
        "{`name`:`open`,`type`:[`null`,{`type`:`enum`,`name`:`F`,`symbols`:[`A`],`default`:`A`}]}",
        "{`name`:`r`,`type`:[`null`,{`type`:`record`,`name`:`S`,`fields`:[{`name`:`e`,`type`:`E`}]}]}");
    assertThat(
            trial.verdicts(
                trial.contract(FROM), "{`end`:`B`,`open`:`Z`}", "{`end`:`Z`}", "{`r`:{`e`:`Z`}}"))
        .containsExactly("ok", "end_symbols", "r_e_symbols");
    assertThat(trial.contract(FROM + "  unenforced: end_symbols").rules())
        .extracting(Rule::name)
        .containsExactly("r_e_symbols");
  }

  @Test
  void explainsABadSchema() {
    fields("{`name`:`a` `type`:`int`}");
    assertThat(trial.error(HEAD + FROM)).startsWith("s.avsc:2: this is not valid JSON");
    fields("{`name`:`a`,`type`:`integer`}");
    assertThat(trial.error(HEAD + FROM)).startsWith("p.yaml:5: s.avsc ").contains("integer");
    fields("{`name`:`a`,`type`:`int`,`default`:`x`}");
    assertThat(trial.error(HEAD + FROM)).startsWith("p.yaml:5: s.avsc ").contains("default");
    trial.write("s.avsc", "\"string\"");
    assertThat(trial.error(HEAD + FROM)).startsWith("p.yaml:5: s.avsc must describe one record");
    trial.write("s.avsc", "");
    assertThat(trial.error(HEAD + FROM)).startsWith("p.yaml:5: s.avsc ");
  }
}
