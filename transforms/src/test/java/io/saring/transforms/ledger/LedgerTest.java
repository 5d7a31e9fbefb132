package io.saring.transforms.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.saring.transforms.store.Lake;
import io.saring.transforms.store.LocalStore;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"{\"format\":2}", "{\"format\":2,\"entries\":\"of another kind\"}"})
  void aLaterFormatAsksForAnUpgradeWhetherOrNotItFitsThisOne(String commit) throws IOException {
    Lake lake = new Lake(new LocalStore(folder), "t");
    lake.store().write(lake.ledger() + "0000000001.json", Seal.of(commit.getBytes(UTF_8)));
    assertThatThrownBy(() -> new Ledger(lake)).hasMessageContainingAll("format 2", "Upgrade");
  }
}
