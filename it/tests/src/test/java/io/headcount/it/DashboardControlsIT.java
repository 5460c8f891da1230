package io.headcount.it;

import static io.headcount.it.DashboardRows.LONG_NAME;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.PointerInput;

/** A reader at work on the page, in one browser, over a file of rows. */
class DashboardControlsIT {
  private static final String VISITORS = ".tile:first-child .value";
  private static final String DRAWN = "#legend .name";
  private static final String NAMES = "#table tbody .name";
  private static final String EARLIER = "[aria-label='Earlier window']";
  private static final String LATER = "[aria-label='Later window']";

  private static Browser browser;
  private static ServedRows rows;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    browser = new Browser();
    rows = ServedRows.of("job.yaml", DashboardRows.lines(), dir);
  }

  @AfterAll
  static void stop() throws Exception {
    IOUtils.closeAll(browser, rows);
  }

  @BeforeEach
  void open() throws IOException {
    browser.screen(1280, false);
    browser.open(rows.address());
    browser.awaitTexts(VISITORS, "200,025");
  }

  @Test
  void pageSpeaksInTitlesAndPlainWordsAndNeverRoundsToAll() {
    browser.awaitTexts("[aria-current]", "Today so far");
    browser.awaitTexts(
        "#window p", "All · Running total that restarts every day, in steps of 15 minutes");
    browser.awaitTexts(
        ".tile",
        "Visitors 200,025 distinct ids",
        "buyers 200,024 ids in buying",
        "rate 99.96% buyers ÷ Visitors");
    assertThat(browser.texts(".notice")).isEmpty();
  }

  @Test
  void backAndForwardWalkTheViewsAndATabKeepsItsChoices() {
    browser.click(EARLIER);
    browser.awaitTexts(VISITORS, "190,025");
    browser.type("#search", "sao");
    browser.awaitTexts(NAMES, "São Paulo");
    tab("best");
    tab("Today so far");
    browser.awaitTexts(NAMES, "São Paulo");

    browser.back();
    browser.awaitTexts(NAMES, "p1", "p2", "p3");
    browser.back();
    browser.awaitTexts(NAMES, "São Paulo");
    browser.back();
    browser.awaitTexts(VISITORS, "190,025");
    assertThat(browser.run("return search.value")).isEqualTo("");
    browser.back();
    browser.awaitTexts(VISITORS, "200,025");
    browser.forward();
    browser.awaitTexts(VISITORS, "190,025");
  }

  @Test
  void searchReachesOtherLevelsAndWindows() {
    browser.type("#search", "Berlin · ios");
    browser.awaitTexts(NAMES, "Berlin · ios");

    tab("pages");
    browser.type("#search", "santoku");
    browser.awaitTexts("#elsewhere li", "santoku last seen Oct 24, 2026");
    browser.click("#elsewhere button");
    browser.awaitTexts(VISITORS, "77");
  }

  @Test
  void repeatedHourIsToldApartInZoomLabelAndLink() {
    tab("quarters");
    browser.drag(PointerInput.Kind.MOUSE, ".u-over", 12 / 20.0, 14 / 20.0);
    String second = "Oct 25, 2026, 02:30 GMT+1 – 02:45 GMT+1";
    browser.awaitTexts("#window h2 > :first-child, " + VISITORS, second, "14");

    browser.open(browser.address());
    browser.awaitTexts(VISITORS, "14");
    browser.drag(PointerInput.Kind.MOUSE, ".u-over", 0.02, 0.02);
    browser.awaitTexts(VISITORS, "12");
    browser.click(EARLIER);
    browser.awaitTexts("#window h2 > :first-child", "Oct 25, 2026, 02:45 GMT+2 – 02:00 GMT+1");

    browser.click("#chart-card button", "All");
    browser.awaitTexts(VISITORS + ", #stepper [aria-pressed=true]", "Latest", "20");
  }

  @Test
  void pressedGroupsAreDrawn() {
    browser.click("#table .group", "London");
    browser.click("#table .group", "Berlin");
    browser.awaitTexts(DRAWN, "London", "Berlin");
    browser.click("#legend .group", "London");
    browser.awaitTexts(DRAWN, "Berlin");
    browser.click("[aria-label='Only São Paulo']");
    browser.awaitTexts(VISITORS + ", " + DRAWN, "50,006", "São Paulo");
    browser.click(".clear");
    browser.awaitTexts(DRAWN, "London", "Berlin", "São Paulo");
  }

  @Test
  void everyPressCountsWhileAnswersAreSlow() {
    browser.run(
        """
        const direct = fetch;
        window.fetch = (...request) => new Promise((go) => setTimeout(go, 400)).then(() => direct(...request));
        for (const selector of ['[data-column=buyers]', '[data-column=rate]', ...Array(5).fill("%s"), "%s",
            'tr:nth-child(2) .group', 'tr:nth-child(3) .group']) {
          document.querySelector(selector).click();
        }"""
            .formatted(EARLIER, LATER));
    browser.awaitTexts(
        VISITORS + ", figcaption, " + DRAWN,
        "160,025",
        "Visitors",
        "buyers",
        "rate",
        "Berlin",
        "São Paulo");
  }

  @Test
  void datesAndTotalsAreDirect() {
    browser.click("[aria-label='Earlier total']");
    browser.awaitTexts(VISITORS, "960,024");

    browser.click("#dates summary");
    browser.type("[name=to]", "10222026", Keys.ENTER);
    browser.awaitTexts(VISITORS, "960,022");
    browser.click("[aria-label='Later total']");
    browser.awaitTexts(VISITORS, "960,023");

    browser.click("#dates summary");
    browser.type("[name=toTime]", "0100A", Keys.ENTER);
    browser.awaitTexts(VISITORS, "50,022");

    browser.click("#dates summary");
    browser.click("#last button");
    browser.awaitTexts(VISITORS + ", #chart-card .segments [aria-pressed=true]", "200,025", "3d");

    browser.click("#dates summary");
    ZonedDateTime today = LocalDate.now(DashboardRows.ZONE).atStartOfDay(DashboardRows.ZONE);
    browser.click("#dates button", "Yesterday");
    assertThat(browser.address())
        .contains("from=" + today.minusDays(1).toInstant().toEpochMilli())
        .contains("to=" + (today.toInstant().toEpochMilli() - 1));
  }

  @Test
  void stepsBackToTheNewestWindowFollowThePresentAndARewrittenFileShows() throws IOException {
    tab("quarters");
    browser.click(EARLIER);
    browser.awaitTexts(VISITORS, "19");
    browser.click(LATER);
    browser.awaitTexts(VISITORS + ", #stepper [aria-pressed=true]", "Latest", "20");

    String before = Files.readString(rows.file());
    try {
      String next =
          """
          {"metric":"quarters","window_start":"2026-10-25T04:15:00+01:00",\
          "window_end":"2026-10-25T04:30:00+01:00","group":{},"values":{"old":%d,"distinct":%<d},\
          "final":true,"partial":true,"reason":"offsets were skipped"}
          """;
      Files.writeString(rows.file(), before + next.formatted(21));
      browser.awaitTexts(VISITORS, "21");
      Files.writeString(rows.file(), before + next.formatted(22));
      browser.awaitTexts(VISITORS, "22");
      assertThat(browser.texts("main").get(0))
          .contains("Another version of the job file wrote 1 row", "offsets were skipped");
    } finally {
      Files.writeString(rows.file(), before);
      browser.awaitTexts("#status, .notice, " + VISITORS, "From a file", "20");
    }
  }

  @Test
  void rankedTableSortsByItsHeadings() {
    tab("best");
    browser.click("thead button", "pv");
    browser.awaitTexts(NAMES, "p2", "p1", "p3");
    browser.click("thead button", "pv");
    browser.awaitTexts(NAMES, "p3", "p1", "p2");
    browser.click("thead button", "#");
    browser.awaitTexts(NAMES, "p1", "p2", "p3");
  }

  @Test
  void downloadedCsvEqualsTheRows() throws IOException {
    tab("pages");
    browser.click("#export summary");

    var records = browser.downloadCsv("[data-scope=range]", "shop-pages.csv");
    List<JsonNode> written = Cli.parse(Files.readString(rows.file()).replace("=1+1", "'=1+1"));
    assertThat(
            records.stream()
                .map(
                    r ->
                        List.of(
                            r.get("window_start"),
                            r.get("window_end"),
                            r.get("page"),
                            r.get("distinct")))
                .sorted(DashboardControlsIT::byText))
        .hasSize(2_003)
        .containsExactlyElementsOf(
            written.stream()
                .filter(row -> row.get("metric").asText().equals("pages"))
                .map(
                    row ->
                        List.of(
                            row.get("window_start").asText(),
                            row.get("window_end").asText(),
                            row.at("/group/page").asText(),
                            row.at("/values/distinct").asText()))
                .sorted(DashboardControlsIT::byText)
                .toList());
  }

  @Test
  void copiedTableHasACellForEachColumn() {
    String copy =
        """
        getSelection().selectAllChildren(document.querySelector('table'));
        const clipboardData = new DataTransfer();
        document.dispatchEvent(new ClipboardEvent('copy', { clipboardData }));
        return clipboardData.getData('text/plain');""";
    assertThat(String.valueOf(browser.run(copy)))
        .startsWith("city\tVisitors\tbuyers\trate\nLondon\t100012\t100011\t0.9996\n");
  }

  @Test
  void keyboardKeepsItsPlace() {
    browser.type("#table-card select", Keys.ARROW_UP);
    browser.awaitTexts(NAMES, "Berlin · ios");
    browser.press(Keys.ARROW_DOWN);
    browser.awaitTexts(NAMES, "London", "Berlin", "São Paulo");

    browser.type("#dates summary", Keys.ENTER);
    browser.press(Keys.TAB);
    browser.awaitTexts(":focus", "Today");
    browser.press(Keys.ESCAPE);
    browser.awaitTexts(":focus, details[open]", "Dates");
  }

  @Test
  void fingerZoomsAndPicks() throws IOException {
    browser.screen(320, false);
    tab("quarters");
    browser.drag(PointerInput.Kind.TOUCH, ".u-over", 4 / 20.0, 16 / 20.0);
    browser.awaitTexts(VISITORS, "16");
    browser.drag(PointerInput.Kind.TOUCH, ".u-over", 0.5, 0.5);
    browser.awaitTexts(VISITORS, "10");
  }

  @Test
  void nothingIsCutOffOrFaintOnAnyScreen() throws IOException {
    tab("pages");
    browser.awaitTexts(
        "tbody tr:nth-child(-n+2) :is(.name, td)", "␣a␣␣b", "128,450", LONG_NAME + 1, "128,449");
    for (int width : new int[] {1280, 320}) {
      browser.screen(width, width == 320);
      for (String title : browser.texts("nav button")) {
        tab(title);
        assertThat(browser.flaws()).as("%s at %d px", title, width).isEmpty();
      }
      tab("Today so far");
      for (String menu : List.of("#export summary", "#dates summary")) {
        browser.click(menu);
        assertThat(browser.flaws()).as("%s at %d px", menu, width).isEmpty();
      }
    }
  }

  private static void tab(String title) {
    browser.click("nav button", title);
    browser.awaitTexts("#page:has(main[aria-busy=false]) [aria-current]", title);
  }

  private static int byText(Object a, Object b) {
    return a.toString().compareTo(b.toString());
  }
}
