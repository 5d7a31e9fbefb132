package io.saring.transforms.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import io.saring.schemas.contract.Contract;
import io.saring.schemas.contract.Keying;
import io.saring.schemas.contract.PartitionKey;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.TypeParser;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The structure that consumers of a table see. */
public record Shape(
    List<Member> columns,
    List<Level> partition,
    List<String> key,
    List<String> orderBy,
    boolean snapshot) {
  public record Member(String name, String type, boolean nullable, @Nullable LocalDate deprecated) {
    public Field field() {
      return new Field(name, TypeParser.parse(type), nullable, "");
    }
  }

  /**
   * One level of folders.
   *
   * @param expression a fingerprint, because the text may hold a secret from the environment
   */
  public record Level(String name, String expression, String type) {}

  public static Shape of(Contract contract) {
    Keying keying = contract.keying();
    return new Shape(
        contract.columns().stream()
            .map(
                column ->
                    new Member(
                        column.name(),
                        column.type().toString(),
                        column.field().nullable(),
                        column.deprecated()))
            .toList(),
        contract.partition().stream().map(Shape::level).toList(),
        contract.fieldsAt(keying.key()).stream().map(Field::name).toList(),
        contract.fieldsAt(keying.orderBy()).stream().map(Field::name).toList(),
        keying.snapshot());
  }

  public List<Field> fields() {
    return columns.stream().map(Member::field).toList();
  }

  private static Level level(PartitionKey key) {
    // Spaces and letter case matter only inside quotes.
    String sql =
        Pattern.compile("'[^']*'|[^']+")
            .matcher(key.value().sql())
            .replaceAll(
                part ->
                    Matcher.quoteReplacement(
                        part.group().startsWith("'")
                            ? part.group()
                            : CharMatcher.whitespace()
                                .removeFrom(part.group())
                                .toLowerCase(Locale.ROOT)));
    return new Level(
        key.name(),
        Hashing.sha256().hashString(sql, UTF_8).toString().substring(0, 16),
        key.value().type().toString());
  }
}
