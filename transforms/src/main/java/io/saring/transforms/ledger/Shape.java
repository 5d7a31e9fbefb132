package io.saring.transforms.ledger;

import io.saring.schemas.contract.Contract;
import java.util.List;

/** The structure that consumers of a table see. */
public record Shape(List<Member> columns, List<Level> partition) {
  public record Member(String name, String type, boolean nullable) {}

  public record Level(String name, String expression) {}

  public static Shape of(Contract contract) {
    return new Shape(
        contract.fields().stream()
            .map(field -> new Member(field.name(), field.type().toString(), field.nullable()))
            .toList(),
        contract.partition().stream()
            .map(key -> new Level(key.name(), key.value().sql()))
            .toList());
  }
}
