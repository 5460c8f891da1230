package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.sun.security.auth.module.UnixSystem;
import io.headcount.it.services.Await;
import io.headcount.it.services.ChildProgram;
import io.headcount.it.services.Ports;
import io.headcount.it.services.Prerequisites;
import io.headcount.it.services.Scratch;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.util.IOUtils;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.remote.Command;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/** Headless Chromium from the PATH. Nothing is downloaded, and it can resolve no name. */
final class Browser implements AutoCloseable {
  /** A policy violation or an exception leaves a page that still looks plausible. */
  private static final String RECORD_FAULTS =
      """
      window.faults = [];
      addEventListener('error', (e) => faults.push(e.message));
      addEventListener('securitypolicyviolation', (e) => faults.push(e.violatedDirective));
      """;

  private static final String DEV_TOOLS = "devTools";

  private final Scratch scratch;
  private final ChildProgram chromedriver;
  private final RemoteWebDriver driver;

  /** Skips the calling test where there is no browser. */
  Browser() throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(
                Prerequisites.program("chromium", "chromium-browser", "google-chrome").toFile())
            .addArguments(
                "--headless",
                // Chromium then ends with its driver, however that ends.
                "--remote-debugging-pipe",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,1100",
                "--lang=en-US");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    String program = Prerequisites.program("chromedriver").toString();
    int port = Ports.free();
    URL url = URI.create("http://127.0.0.1:" + port).toURL();
    scratch = Scratch.create("browser");
    chromedriver =
        new ChildProgram(
            scratch.dir().resolve("chromedriver.log"),
            List.of(
                "env",
                "LANGUAGE=en_US",
                "TZ=America/Anchorage",
                "TMPDIR=" + scratch.dir(),
                program,
                "--port=" + port));
    try {
      Await.until("chromedriver's port", () -> Ports.isOpen(port));
      // Unlike ChromeDriver, this never consults Selenium Manager.
      driver =
          new RemoteWebDriver(
              new HttpCommandExecutor(
                  HttpClient.Factory.createDefault().createClient(url),
                  Map.of(
                      DEV_TOOLS,
                      new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST)),
                  url),
              options);
    } catch (RuntimeException | AssertionError e) {
      IOUtils.closeAllQuietly(chromedriver, scratch);
      throw e;
    }
  }

  void open(String address) {
    // Within one page, a change of the fragment alone would keep the old state.
    driver.get("about:blank");
    driver.get(address);
    driver.executeScript(RECORD_FAULTS);
  }

  void click(String selector) {
    find(selector).click();
  }

  /** Clicks the first matching element that has this text. */
  void click(String selector, String text) {
    int index = texts(selector).indexOf(text);
    assertThat(index).as("%s among %s", text, texts(selector)).isNotNegative();
    driver.findElements(By.cssSelector(selector)).get(index).click();
  }

  void type(String selector, CharSequence... keys) {
    find(selector).sendKeys(keys);
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Drags across an element, between two fractions of its width. */
  void drag(PointerInput.Kind kind, String selector, double from, double to) {
    WebElement element = find(selector);
    driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", element);
    int width = element.getRect().getWidth();
    new Actions(driver)
        .setActivePointer(kind, kind.name())
        .moveToElement(element, (int) ((from - 0.5) * width), 0)
        .clickAndHold()
        .moveToElement(element, (int) (((from + to) / 2 - 0.5) * width), 0)
        .moveToElement(element, (int) ((to - 0.5) * width), 0)
        .release()
        .perform();
  }

  void back() {
    driver.navigate().back();
  }

  void forward() {
    driver.navigate().forward();
  }

  String address() {
    return driver.getCurrentUrl();
  }

  /** A window cannot be made as narrow as a phone, so the screen is emulated. */
  void screen(int width, boolean dark) throws IOException {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", width < 600));
    Map<String, String> scheme =
        Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light");
    devTools("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
  }

  /** Clicks a link, and gives the rows of the CSV file that it saves under this name. */
  List<Map<String, String>> downloadCsv(String selector, String name) throws IOException {
    devTools(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", scratch.dir().toString()));
    click(selector);
    Path file = scratch.dir().resolve(name);
    Await.until("the download", () -> Files.size(file) > 0);
    return new CsvMapper()
        .readerForMapOf(String.class)
        .with(CsvSchema.emptySchema().withHeader())
        .<Map<String, String>>readValues(file.toFile())
        .readAll();
  }

  /** What is cut off or too faint on the page. */
  List<?> flaws() throws IOException {
    return (List<?>) run(Files.readString(ServedRows.RESOURCES.resolve("flaws.js")));
  }

  Object run(String script) {
    return driver.executeScript(script);
  }

  /** The visible text of each matching element, with white space as single spaces. */
  List<String> texts(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
            + ".map(e => e.innerText.replace(/\\s+/g, ' ').trim())";
    return ((List<?>) driver.executeScript(script, selector))
        .stream().map(String::valueOf).toList();
  }

  /** Waits until the matching elements have these texts. */
  void awaitTexts(String selector, String... expected) {
    AtomicReference<List<String>> seen = new AtomicReference<>();
    try {
      Await.until(
          selector + " to show " + List.of(expected),
          () -> seen.updateAndGet(old -> texts(selector)).equals(List.of(expected)));
    } catch (AssertionError e) {
      throw new AssertionError("saw %s on the page %s".formatted(seen.get(), texts("body")), e);
    }
    assertThat(run("return faults")).isEqualTo(List.of());
  }

  @Override
  public void close() throws IOException {
    try (scratch;
        chromedriver) {
      driver.quit();
    }
  }

  private WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  private void devTools(String command, Map<String, Object> parameters) throws IOException {
    driver
        .getCommandExecutor()
        .execute(
            new Command(
                driver.getSessionId(), DEV_TOOLS, Map.of("cmd", command, "params", parameters)));
  }
}
