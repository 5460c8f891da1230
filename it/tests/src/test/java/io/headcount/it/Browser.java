package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.sun.security.auth.module.UnixSystem;
import io.headcount.it.services.Await;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH. Nothing is downloaded, and it can resolve no name. */
final class Browser implements AutoCloseable {
  /** A policy violation or an exception leaves a page that still looks plausible. */
  private static final String RECORD_FAULTS =
      """
      window.faults = [];
      addEventListener('error', (e) => faults.push(e.message));
      addEventListener('securitypolicyviolation', (e) => faults.push(e.violatedDirective));
      """;

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  /** Skips the calling test where there is no browser. */
  Browser() throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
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
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .withEnvironment(Map.of("LANGUAGE", "en_US", "TZ", "America/Anchorage"))
            .usingAnyFreePort()
            .build();
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    service.start();
    try {
      // Unlike ChromeDriver, this never consults Selenium Manager.
      driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  void open(String address) {
    driver.get(address);
    driver.executeScript(RECORD_FAULTS);
  }

  void click(String selector) {
    driver.findElement(By.cssSelector(selector)).click();
  }

  void type(String selector, String text) {
    driver.findElement(By.cssSelector(selector)).sendKeys(text);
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
  public void close() {
    try (service) {
      driver.quit();
    }
  }

  private static File onPath(String... names) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .flatMap(dir -> Stream.of(names).map(name -> new File(dir, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(() -> abort("the browser test needs %s on the PATH".formatted(names[0])));
  }
}
