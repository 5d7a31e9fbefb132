package io.saring.schemas.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.saring.schemas.type.Type;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TimesTest {
  private static final Parsing DATE = Parsing.of("date");
  private static final Parsing INSTANT = Parsing.of("timestamptz");

  @Property(tries = 1000, seed = "1")
  void anInstantIsReadAsJavaTimeWritesItAndAsWeDo(@ForAll long seed) {
    Random random = new Random(seed);
    long micros = random.nextLong(-62_000_000_000_000_000L, 253_000_000_000_000_000L);
    String iso =
        Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000)
            .atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57)))
            .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
    String ours = ValueText.ofLong(Type.TIMESTAMPTZ, micros);

    assertThat(INSTANT.read(iso)).isEqualTo(ours);
    assertThat(INSTANT.read(ours)).isEqualTo(ours);
  }

  @Example
  void unmistakableDatesNeedNoFormat() {
    for (String text :
        List.of(
            "2026-01-05",
            "2026/1/5",
            "2026.01.05",
            "20260105",
            " 2026-01-05 ",
            "2026-01-05 00:00",
            "5 Jan 2026",
            "05-JAN-2026",
            "January 5th, 2026",
            "Monday, 5 January 2026",
            "Mon Jan 5 2026")) {
      assertThat(DATE.read(text)).as(text).isEqualTo("2026-01-05");
    }
    assertThat(DATE.in("id-ID").read("Senin, 17 Agustus 2026")).isEqualTo("2026-08-17");
    assertThat(DATE.in("de-DE").read("Mo., 5. Januar 2026")).isEqualTo("2026-01-05");
    assertThat(DATE.in("pt-BR").read("5 de janeiro de 2026")).isEqualTo("2026-01-05");
    assertThat(DATE.read("17 Agustus 2026")).contains("source.locale");
  }

  @Example
  void aWordBeforeADateMustBeItsWeekday() {
    assertThat(DATE.read("before 5 Jan 2026")).startsWith("!");
    assertThat(DATE.read("Tuesday, 5 January 2026")).startsWith("!");
  }

  @Example
  void nothingIsGuessedOrLost() {
    assertThat(DATE.read("05/06/2026")).contains("whether the day or the month comes first");
    assertThat(DATE.read("2026-02-29")).contains("is not a real date");
    assertThat(DATE.read("30 Feb 2026")).contains("not on the calendar");
    assertThat(DATE.read("2026-01-05 09:00")).contains("would lose");
    assertThat(DATE.read("46027")).contains("spreadsheet");
    assertThat(DATE.read("1767571200")).contains("epoch_seconds");
    assertThat(Parsing.of("timestamp").read("2026-01-05T09:00Z")).contains("use timestamptz");
    assertThat(Parsing.of("timestamp").read("2026-01-05 09:00:00.1234567"))
        .contains("timestamp(9)");
    assertThat(Parsing.of("timestamp(9)").read("2300-01-01")).contains("out of range");
    assertThat(Parsing.of("time").read("24:00")).startsWith("!");
  }

  @Example
  void timesOfDay() {
    assertThat(Parsing.of("time").read("12:05 am")).isEqualTo("00:05:00");
    assertThat(Parsing.of("time").read("1:05:09,5 PM")).isEqualTo("13:05:09.5");
    assertThat(Parsing.of("timestamp").read("5 Jan 2026 9:30")).isEqualTo("2026-01-05 09:30:00");
  }

  @Example
  void aTimeWithoutAnOffsetNeedsAZoneInWhichItHappensOnce() {
    assertThat(INSTANT.read("2026-01-05 07:00")).contains("set timezone");
    assertThat(INSTANT.at("Asia/Jakarta").read("2026-01-05 07:00"))
        .isEqualTo("2026-01-05 00:00:00+00");
    assertThat(INSTANT.at("Europe/Berlin").read("2026-03-29 02:30")).contains("does not exist");
    assertThat(INSTANT.at("Europe/Berlin").read("2026-10-25 02:30")).contains("happens twice");
  }

  @Example
  void formats() {
    Parsing dayFirst = Parsing.of("date", "dd/MM/yyyy");
    assertThat(dayFirst.read("05/06/2026")).isEqualTo("2026-06-05");
    assertThat(dayFirst.read("2026-06-05")).isEqualTo("2026-06-05");
    assertThat(dayFirst.read("31/06/2026")).contains("in the format dd/MM/yyyy");
    assertThat(Parsing.of("date", "dd/MM/yyyy", "MM/dd/yyyy").read("05/06/2026"))
        .contains("two different dates");
    assertThat(Parsing.of("timestamptz", "epoch_millis").read("-1"))
        .isEqualTo("1969-12-31 23:59:59.999+00");
    assertThat(Parsing.of("timestamptz", "epoch_seconds").read("1767571200000")).contains("unit");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Parsing.of("date", "YYYY-MM-DD").read(""))
        .withMessageContaining("Letter case matters");
  }
}
