package io.headcount.job.clickhouse;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;

/** A database on a ClickHouse server, and the account that writes to it. Immutable. */
public record ClickHouseDatabase(String url, String user, String password, String name)
    implements Serializable {

  public ClickHouseDatabase {
    url = checked(url.strip());
  }

  /** The default database and user behind an HTTP interface such as http://localhost:8123. */
  public static ClickHouseDatabase at(String url) {
    return new ClickHouseDatabase(url, "default", "", "default");
  }

  public ClickHouseDatabase user(String account, String secret) {
    return new ClickHouseDatabase(url, account, secret, name);
  }

  public ClickHouseDatabase name(String database) {
    return new ClickHouseDatabase(url, user, password, database);
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return "ClickHouse at " + url;
  }

  // A wrong url may hold a password, so no message quotes it and no cause is attached.
  private static String checked(String url) {
    String rule = "the url must be that of the HTTP interface, such as http://localhost:8123";
    URI uri;
    try {
      uri = new URI(url).parseServerAuthority();
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(rule + " (" + e.getReason() + ")");
    }
    boolean secure = "https".equals(uri.getScheme());
    if (uri.getHost() == null || !(secure || "http".equals(uri.getScheme()))) {
      throw new IllegalArgumentException(rule);
    }
    if (uri.getRawUserInfo() != null || uri.getRawQuery() != null) {
      throw new IllegalArgumentException(
          "the url may hold no account or parameters; set user, password and database instead");
    }
    int port = uri.getPort() >= 0 ? uri.getPort() : secure ? 443 : 80;
    return "%s://%s:%d%s".formatted(uri.getScheme(), uri.getHost(), port, uri.getRawPath());
  }
}
