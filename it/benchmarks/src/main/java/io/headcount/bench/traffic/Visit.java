package io.headcount.bench.traffic;

import java.util.List;

/** One event. Sources reuse the object. */
public final class Visit {
  public static final List<String> PLATFORMS = List.of("android", "ios", "web", "tablet");
  public static final List<String> ACTIONS = List.of("view", "search", "cart", "buy");

  public long millis;
  public long user;
  public String userText = "";
  public String page = "";
  public int pageNumber;
  public int platform;
  public int action;

  /** From 0 to 1,023. */
  public int price;

  public String platformName() {
    return PLATFORMS.get(platform);
  }

  public String actionName() {
    return ACTIONS.get(action);
  }
}
