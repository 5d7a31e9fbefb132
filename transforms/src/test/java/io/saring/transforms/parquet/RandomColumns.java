package io.saring.transforms.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Random types, and values of them that {@link RandomVectors} turns into vectors.
 *
 * <p>A value follows its type's storage, and compares with {@code equals}: a {@code Long}, a {@code
 * Double}, a {@code BigInteger}, bytes as a {@code String} of hex digits, or a {@code List} of
 * elements or members. A row is a list too.
 */
public final class RandomColumns {
  private static final List<Kind> FLAT_KINDS =
      Stream.of(Kind.values()).filter(k -> !new Type(k, 1, 0, List.of()).isNested()).toList();
  private static final List<Double> EDGE_DOUBLES =
      List.of(
          0.0,
          -0.0,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          -Double.MAX_VALUE,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);
  private static final List<String> PIECES =
      List.of("a", "z", "Kopi ", "2026-01-", "é", "日本", "\uFFFD", "😀", "\u007F");
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long DAY_MICROS = 86_400_000_000L;

  private final Random random;

  public RandomColumns(Random random) {
    this.random = random;
  }

  /** From one to {@code maxCount} fields, nested up to {@code depth} levels. */
  public List<Field> fields(int maxCount, int depth) {
    return IntStream.rangeClosed(0, random.nextInt(maxCount))
        .mapToObj(i -> new Field("f" + i, type(depth), random.nextInt(3) > 0, ""))
        .toList();
  }

  public Type type(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 1 -> Type.list(type(depth - 1));
      case 2 -> Type.map(type(depth - 1));
      case 3 -> Type.struct(fields(3, depth - 1));
      default -> flatType(pick(FLAT_KINDS));
    };
  }

  private Type flatType(Kind kind) {
    return switch (kind) {
      case DECIMAL -> {
        int digits =
            random.nextBoolean() ? pick(List.of(9, 10, 18, 19, 38)) : random.nextInt(1, 39);
        yield Type.decimal(digits, random.nextInt(digits + 1));
      }
      case TIME -> Type.TIME;
      case TIMESTAMP, TIMESTAMPTZ -> new Type(kind, pick(List.of(6, 9)), 0, List.of());
      default -> new Type(kind, 0, 0, List.of());
    };
  }

  /** Each column gets a character of its own: unique, repeating, in runs, sparse or all null. */
  public List<Object> rows(List<Field> fields, int count) {
    return Stream.generate(structs(fields)).limit(count).toList();
  }

  public static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }

  private Supplier<Object> source(Field field) {
    Supplier<Object> values = shaped(source(field.type()));
    double nulls = field.nullable() ? pick(List.of(0.0, 0.0, 0.01, 0.3, 0.3, 0.95, 1.0)) : 0;
    Supplier<Object> withNulls = () -> random.nextDouble() < nulls ? null : values.get();
    return random.nextInt(4) == 0 ? inRuns(withNulls) : withNulls;
  }

  private Supplier<Object> shaped(Supplier<Object> values) {
    if (random.nextBoolean()) {
      return values;
    }
    List<Object> pool = Stream.generate(values).limit(pick(List.of(1, 2, 5, 40, 300))).toList();
    return () -> pick(pool);
  }

  private Supplier<Object> inRuns(Supplier<Object> values) {
    int meanLength = pick(List.of(3, 20, 300));
    Object[] last = {values.get()};
    return () -> {
      if (random.nextInt(meanLength) == 0) {
        last[0] = values.get();
      }
      return last[0];
    };
  }

  private Supplier<Object> source(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> longs(0, 1);
      case INT -> longs(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case LONG -> longs(Long.MIN_VALUE, Long.MAX_VALUE);
      case FLOAT, DOUBLE -> doubles(type.kind() == Kind.FLOAT);
      case DECIMAL -> decimals(type.precision());
      case STRING -> () -> hex(text());
      case JSON -> () -> hex("[\"" + text() + "\"]");
      case BYTES -> this::bytes;
      case DATE -> longs(FIRST_DAY, LAST_DAY);
      case TIME -> longs(0, DAY_MICROS - 1);
      case TIMESTAMP, TIMESTAMPTZ ->
          type.precision() == 9
              ? longs(-9_000_000_000_000_000_000L, 9_000_000_000_000_000_000L)
              : longs(FIRST_DAY * DAY_MICROS, LAST_DAY * DAY_MICROS);
      case LIST -> lists(source(type.fields().get(0)));
      case MAP -> maps(source(type.element().fields().get(1)));
      case STRUCT -> structs(type.fields());
    };
  }

  private Supplier<Object> longs(long min, long max) {
    int shift = random.nextInt(Long.SIZE);
    long[] last = {0};
    return switch (random.nextInt(4)) {
      case 0 -> () -> random.nextBoolean() ? pick(List.of(min, max)) : random.nextLong(min, max);
      case 1 -> () -> last[0] = Math.min(max, last[0] + random.nextInt(shift + 1));
      case 2 -> () -> last[0] = Math.max(min, last[0] - 1);
      default -> () -> Math.max(min, Math.min(max, random.nextLong() >> shift));
    };
  }

  private Supplier<Object> doubles(boolean single) {
    List<Double> edges = pick(List.of(EDGE_DOUBLES, List.of(Double.NaN), List.of(0.0, -0.0)));
    double edgeShare = pick(List.of(0.0, 0.02, 0.5, 1.0));
    return () -> {
      double value = random.nextDouble() < edgeShare ? pick(edges) : random.nextGaussian() * 1e3;
      return single ? (double) (float) value : value;
    };
  }

  private Supplier<Object> decimals(int digits) {
    BigInteger max = BigInteger.TEN.pow(digits).subtract(BigInteger.ONE);
    if (digits <= Type.MAX_LONG_DIGITS) {
      return longs(-max.longValue(), max.longValue());
    }
    int bits = pick(List.of(8, 64, 65, max.bitLength()));
    return () -> {
      BigInteger size = new BigInteger(bits, random).min(max);
      return random.nextBoolean() ? size : size.negate();
    };
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(random.nextInt(50) == 0 ? 60 : 6); i > 0; i--) {
      text.append(pick(PIECES));
    }
    return text.toString();
  }

  private String bytes() {
    byte[] bytes = new byte[random.nextInt(random.nextInt(50) == 0 ? 100 : 12)];
    random.nextBytes(bytes);
    if (random.nextInt(4) == 0) {
      Arrays.fill(bytes, (byte) random.nextInt(-1, 1));
    }
    return HexFormat.of().formatHex(bytes);
  }

  private Supplier<Object> lists(Supplier<Object> elements) {
    int least = random.nextInt(2);
    return () -> Stream.generate(elements).limit(random.nextInt(least, 4)).toList();
  }

  private Supplier<Object> maps(Supplier<Object> values) {
    return () ->
        IntStream.range(0, random.nextInt(4))
            .mapToObj(i -> Arrays.asList(hex(pick(PIECES) + i), values.get()))
            .toList();
  }

  private Supplier<Object> structs(List<Field> fields) {
    List<Supplier<Object>> members = fields.stream().map(this::source).toList();
    return () -> {
      List<Object> struct = new ArrayList<>();
      members.forEach(member -> struct.add(member.get()));
      return struct;
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
