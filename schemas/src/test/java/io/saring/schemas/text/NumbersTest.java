package io.saring.schemas.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class NumbersTest {
  private static final List<String> EXACT_TYPES =
      List.of(
          "int",
          "long",
          "decimal(2,2)",
          "decimal(9,2)",
          "decimal(18,0)",
          "decimal(18,9)",
          "decimal(38,10)");

  @Property(tries = 5000, seed = "1")
  void exactTypesTakeWhatBigDecimalFitsWithoutRounding(@ForAll long seed) {
    Random random = new Random(seed);
    Parsing parsing = Parsing.of(EXACT_TYPES.get(random.nextInt(EXACT_TYPES.size()))).in("en-US");
    String text =
        List.of("", "", "-", "+", "00").get(random.nextInt(5))
            + new BigDecimal(new BigInteger(random.nextInt(1, 70), random), random.nextInt(-1, 4))
                .toPlainString()
            + (random.nextInt(10) == 0 ? "e" + random.nextInt(-9, 30) : "");

    String expected = fitted(new BigDecimal(text), parsing.type());
    assertThat(parsing.read(text).replaceAll("!.*", "!")).as(text).isEqualTo(expected);
  }

  private static String fitted(BigDecimal number, Type type) {
    try {
      BigDecimal scaled = number.setScale(type.scale());
      if (type.kind() == Kind.DECIMAL) {
        return scaled.precision() <= type.precision() ? scaled.toPlainString() : "!";
      }
      return Long.toString(
          type.kind() == Kind.INT ? scaled.intValueExact() : scaled.longValueExact());
    } catch (ArithmeticException e) {
      return "!";
    }
  }

  @Example
  void theEndsOfEachRange() {
    for (String end : List.of("2147483647", "-2147483648")) {
      assertThat(Parsing.of("int").read(end)).isEqualTo(end);
    }
    assertThat(Parsing.of("int").read("2147483648")).isEqualTo("! is out of range for int");
    assertThat(Parsing.of("long").read("-9223372036854775808")).isEqualTo("-9223372036854775808");
    assertThat(Parsing.of("long").read("9223372036854775808")).contains("out of range");
    assertThat(Parsing.of("long").read("1e99999")).contains("out of range");
  }

  @Property(tries = 400, seed = "2")
  void aLocaleReadsWhatItWrites(@ForAll long unscaled) {
    BigDecimal number = BigDecimal.valueOf(unscaled, 2);
    for (String tag : List.of("id-ID", "en-US", "de-DE", "fr-FR", "de-CH", "sv-SE", "en-IN")) {
      String text = NumberFormat.getInstance(Locale.forLanguageTag(tag)).format(number);
      assertThat(Parsing.of("decimal(20,2)").in(tag).read(text))
          .as("%s in %s", text, tag)
          .isEqualTo(number.toPlainString());
    }
  }

  @Example
  void whatCouldMeanTwoThingsIsRefused() {
    for (String text : List.of("1.000", "1,000", "1,5", "1 000")) {
      assertThat(Parsing.of("long").read(text)).contains("source.locale");
    }
    assertThat(Parsing.of("long").in("id-ID").read("1.000")).isEqualTo("1000");
    assertThat(Parsing.of("double").in("id-ID").read("1.5")).contains("as source.locale id-ID");
    assertThat(Parsing.of("double").in("en-US").read("1,5")).contains("as source.locale en-US");
    assertThat(Parsing.of("long").read("6.28123E+12")).contains("a spreadsheet dropped");
  }

  @Example
  void whatIsNoNumberIsRefused() {
    for (String type : List.of("int", "decimal(9,2)", "double")) {
      for (String text :
          List.of("", "-", ".", "-.", "1.2.3", "1e", "0x10", "1d", "5%", "$5", "١")) {
        assertThat(Parsing.of(type).read(text)).as(text).startsWith("!");
      }
    }
  }

  @Property(tries = 2000, seed = "3")
  void floatingValuesComeBackFromTheirText(@ForAll long seed) {
    Random random = new Random(seed);
    double value =
        random.nextBoolean() ? Double.longBitsToDouble(random.nextLong()) : random.nextGaussian();
    assertThat(Double.valueOf(Parsing.of("double").read(Double.toString(value))))
        .isEqualTo(Double.valueOf(value));
    assertThat(Float.valueOf(Parsing.of("float").read(Float.toString((float) value))))
        .isEqualTo(Float.valueOf((float) value));
  }

  @Example
  void aFloatingValueKeepsItsSizeAndItsWholeDigits() {
    assertThat(Parsing.of("float").read("1e39")).contains("out of range");
    assertThat(Parsing.of("double").read("1e-400")).contains("out of range");
    assertThat(Parsing.of("float").read("16777217")).contains("more digits");
    assertThat(Parsing.of("double").read("9007199254740993")).contains("more digits");
  }
}
