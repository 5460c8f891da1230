package io.headcount.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Serves the page's files and its JSON, and nothing that could change anything. */
public final class PageServer implements AutoCloseable {
  private static final int THREADS = 8;
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final Map<String, Content> files = PageFiles.load();
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final HttpServer http;
  private final InetAddress host;

  /**
   * Gives content for the value of the parameter {@code q}, or refuses it as an illegal argument.
   */
  interface Endpoint {
    Content answer(String query) throws IOException;
  }

  /** A response. Its body is sent as it is written, so it may be of any size. */
  record Content(String type, Body body) {
    static Content of(String type, byte[] bytes) {
      return new Content(type, out -> out.write(bytes));
    }
  }

  /** Writes the bytes of a response. */
  interface Body {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Claims the address. Requests wait until a {@link Dashboard} serves them. */
  public PageServer(InetSocketAddress address) throws IOException {
    host = address.getAddress();
    try {
      http = HttpServer.create(address, 0);
    } catch (BindException e) {
      throw new IOException(
          "cannot listen on %s, port %d (%s); choose another --port or --host"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()));
    }
  }

  void start(Map<String, Endpoint> endpoints) {
    http.setExecutor(threads);
    http.createContext(
        "/",
        exchange -> {
          handle(exchange, endpoints);
          // After a failure the server drops the connection. Closing would end the body as if
          // whole.
          exchange.close();
        });
    http.start();
  }

  URI address() {
    String name = host.isAnyLocalAddress() ? "localhost" : host.getHostAddress();
    if (name.contains(":")) {
      name = "[" + (host.isLoopbackAddress() ? "::1" : name) + "]";
    }
    return URI.create("http://" + name + ":" + http.getAddress().getPort() + "/");
  }

  /** Returns once no request is being answered. */
  @Override
  public void close() throws InterruptedException {
    http.stop(0);
    threads.shutdown();
    threads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
  }

  private void handle(HttpExchange exchange, Map<String, Endpoint> endpoints) throws IOException {
    // A site that points its own name at 127.0.0.1 could otherwise read the rows.
    String named = String.valueOf(exchange.getRequestHeaders().getFirst("Host"));
    if (host.isLoopbackAddress() && !LOOPBACK_HOST.matcher(named).matches()) {
      send(exchange, 403, text("This dashboard answers only as localhost; see --host."));
      return;
    }
    String method = exchange.getRequestMethod();
    if (!method.equals("GET") && !method.equals("HEAD")) {
      exchange.getResponseHeaders().set("Allow", "GET, HEAD");
      send(exchange, 405, text("Only GET and HEAD are served."));
      return;
    }
    URI uri = exchange.getRequestURI();
    Content file = files.get(uri.getPath());
    Endpoint endpoint = endpoints.get(uri.getPath());
    if (endpoint == null) {
      send(exchange, file == null ? 404 : 200, file == null ? text("Not found.") : file);
      return;
    }
    try {
      String query = String.valueOf(uri.getRawQuery()).replaceFirst("^q=", "");
      send(exchange, 200, endpoint.answer(URLDecoder.decode(query, UTF_8)));
    } catch (IllegalArgumentException e) {
      send(exchange, 400, text(String.valueOf(e.getMessage())));
    }
  }

  private static Content text(String message) {
    return Content.of("text/plain", message.getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, Content content) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", content.type() + "; charset=utf-8");
    headers.set("Content-Security-Policy", POLICY);
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Cache-Control", "no-store");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, 0);
      content.body().writeTo(exchange.getResponseBody());
    }
  }
}
