package io.headcount.it;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** A funnel and a cohort triangle in a browser, over a file of rows. */
class DashboardSetsIT {
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
  private static final String STEPS = ".funnel :is(caption .title, tbody tr)";
  private static final String COHORTS = ".triangle tbody tr";
  private static final String PAGE = "#periods span";
  private static final String MARKUP = "<img src=x>";

  private static Browser browser;
  private static ServedRows rows;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    browser = new Browser();
    rows = ServedRows.of("sets.yaml", lines(), dir);
  }

  @AfterAll
  static void stop() throws Exception {
    IOUtils.closeAll(browser, rows);
  }

  @BeforeEach
  void open() throws IOException {
    browser.screen(1280, false);
    browser.open(rows.address());
    browser.awaitTexts(".funnel tbody th", "Viewed", "Carted", "Bought");
  }

  @Test
  void funnelHasItsStepsInOrderForTheTotalOrOneGroup() {
    String[] total = {
      "Funnel",
      "Viewed 2,000,000 100.0% –",
      "Carted 500,000 25.0% 25.0%",
      "Bought 499,999 25.0% 99.9998%"
    };
    browser.awaitTexts(STEPS, total);
    assertThat(browser.run("return document.querySelectorAll('.track')[1].style.cssText"))
        .isEqualTo("--share: 0.25; --before: 1;");

    browser.type(".funnel select", Keys.END);
    browser.awaitTexts(
        STEPS, "Funnel for web", "Viewed 8 100.0% –", "Carted 0 0.0% 0.0%", "Bought 0 0.0% –");
    browser.back();
    browser.awaitTexts(STEPS, total);
  }

  @Test
  void groupAndPeriodsOfATriangleAreKeptInTheAddress() {
    openCohorts();
    browser.awaitTexts(COHORTS + ":last-child", "Apr 4, 2026 1,000,034 100.0% 1,000,034");
    assertThat(browser.texts(COHORTS)).hasSize(31);

    browser.type("[aria-label='Later days']", Keys.ENTER);
    browser.awaitTexts(PAGE, "Day 12–23 of 30");
    browser.press(Keys.ENTER);
    browser.awaitTexts(PAGE, "Day 24–30 of 30");
    browser.open(browser.address());
    browser.awaitTexts(".triangle thead th:last-child", "Day 30");
    browser.awaitTexts(COHORTS + ":first-child td:last-child", "3.2% 32,258");

    browser.type("#search", "img");
    browser.awaitTexts(".triangle caption .name, " + COHORTS, MARKUP, "Mar 21, 2026 5 100.0% 5");
    browser.back();
    browser.awaitTexts(PAGE, "Day 24–30 of 30");
  }

  @Test
  void provisionalPartialAndCorrectedCellsAreMarked() throws IOException {
    openCohorts();
    browser.type("[aria-label=Group]", Keys.END);
    browser.awaitTexts(COHORTS, "Apr 3, 2026 40 100.0% 40 50.0% 20", "Apr 4, 2026 30 100.0% 30");
    browser.awaitTexts("td.partial:has([aria-label=partial]) small", "40");
    browser.awaitTexts("td.provisional:has([aria-label=provisional]) small", "20");

    String corrected = cohort(33, "web", 1, 40, 21).replace("true}", "true,\"revision\":1}");
    Files.writeString(rows.file(), corrected + "\n", APPEND);
    browser.awaitTexts("td.corrected:has([aria-label=corrected])", "52.5% 21");
    browser.awaitTexts("#marks .key", "partial", "corrected");
  }

  @Test
  void csvHasEveryPeriodOfTheShownCohorts() throws IOException {
    openCohorts();
    browser.click("#export summary");

    var records = browser.downloadCsv("[data-scope=range]", "sets-cohorts.csv");
    List<List<String>> written = new ArrayList<>();
    for (JsonNode row : Cli.parse(Files.readString(rows.file()))) {
      String start = row.get("window_start").asText();
      if (row.at("/group/period").isTextual()
          && !row.get("group").has("os")
          && start.compareTo("2026-03-05") > 0) {
        List<String> cells =
            new ArrayList<>(List.of(start, "period", row.at("/group/period").asText()));
        row.get("values").forEach(value -> cells.add(value.asText()));
        written.add(cells);
      }
    }
    List<String> columns = List.of("window_start", "level", "period", "size", "retained", "rate");
    assertThat(records)
        .map(record -> columns.stream().map(record::get).toList())
        .hasSize(31 * 32 / 2)
        .isEqualTo(written);
  }

  @Test
  void nothingIsCutOffOrFaintOnAnyScreen() throws IOException {
    for (int width : new int[] {1280, 700, 320}) {
      browser.screen(width, width == 320);
      browser.click("nav button", "funnel");
      browser.awaitTexts(".funnel caption .title", "Funnel");
      assertThat(browser.flaws()).as("the funnel at %d px", width).isEmpty();
      openCohorts();
      assertThat(browser.flaws()).as("the triangle at %d px", width).isEmpty();
    }
  }

  private static void openCohorts() {
    browser.click("nav button", "cohorts");
    browser.awaitTexts("#window h2 span:first-child", "Mar 5 – Apr 4, 2026");
  }

  private static List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(row("funnel", 0, "", "'bought':499999,'viewed':2000000,'carted':500000"));
    lines.add(row("funnel", 0, "'os':'ios'", "'bought':1,'viewed':4,'carted':2"));
    lines.add(row("funnel", 0, "'os':'web'", "'bought':0,'viewed':8,'carted':0"));
    for (int day = 0; day < 35; day++) {
      for (int period = 0; period <= Math.min(30, 34 - day); period++) {
        lines.add(cohort(day, "", period, 1_000_000 + day, (1_000_000 + day) / (period + 1)));
      }
    }
    lines.add(cohort(20, MARKUP, 0, 5, 5));
    lines.add(cohort(33, "web", 0, 40, 40).replace("true}", "true,\"partial\":true}"));
    lines.add(cohort(33, "web", 1, 40, 20).replace("true}", "false}"));
    lines.add(cohort(34, "web", 0, 30, 30));
    return lines;
  }

  private static String cohort(int day, String os, int period, int size, int retained) {
    BigDecimal rate = BigDecimal.valueOf((double) retained / size).stripTrailingZeros();
    return row(
        "cohorts",
        day,
        (os.isEmpty() ? "" : "'os':'" + os + "',") + "'period':'" + period + "'",
        "'size':%d,'retained':%d,'rate':%s".formatted(size, retained, rate));
  }

  private static String row(String metric, int day, String group, String values) {
    return """
        {'metric':'%s','window_start':'%sT00:00:00+00:00','window_end':'%sT00:00:00+00:00',\
        'group':{%s},'values':{%s},'final':true}"""
        .formatted(metric, FIRST_DAY.plusDays(day), FIRST_DAY.plusDays(day + 1L), group, values)
        .replace('\'', '"');
  }
}
