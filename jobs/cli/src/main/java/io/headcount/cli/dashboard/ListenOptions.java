package io.headcount.cli.dashboard;

import java.io.IOException;
import java.net.InetSocketAddress;
import picocli.CommandLine.Option;

/** The options of the commands that serve the page. */
public final class ListenOptions {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      defaultValue = "8090",
      description = "The page's port, or 0 for any free one. Default: ${DEFAULT-VALUE}.")
  private int port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description =
          "The address to listen on. The page has no login, so whoever can reach it sees the rows."
              + " Default: ${DEFAULT-VALUE}.")
  private String host;

  /** Claims the port, so that a taken one is reported before anything slow starts. */
  public PageServer bind() throws IOException {
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException("--port must be from 0 to 65535, but was " + port);
    }
    InetSocketAddress address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new IllegalArgumentException(
          "--host must be an address of this machine, but was " + host);
    }
    return new PageServer(address);
  }
}
