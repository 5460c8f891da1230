package io.headcount.it;

import io.headcount.cli.dashboard.Dashboard;
import io.headcount.cli.dashboard.PageServer;
import io.headcount.cli.dashboard.feed.FileFeed;
import io.headcount.job.Job;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A dashboard in this JVM that has read a file of rows, and follows it. */
record ServedRows(Path file, Dashboard dashboard) implements AutoCloseable {
  static final Path RESOURCES = Cli.ROOT.resolve("it/tests/src/test/resources/dashboard");

  /** The job file is one of the {@link #RESOURCES}. */
  static ServedRows of(String jobFile, List<String> lines, Path folder) throws IOException {
    Job job = Job.load(RESOURCES.resolve(jobFile).toString());
    Path file = Files.write(folder.resolve("rows.jsonl"), lines);
    var server = new PageServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    var rows =
        new ServedRows(
            file,
            new Dashboard(job.name(), job.metrics(), job.titles(), new FileFeed(file), server));
    new Page(rows.address()).await(job.metrics().get(0).name(), "/feed/state", "file");
    return rows;
  }

  String address() {
    return dashboard.address().toString();
  }

  @Override
  public void close() throws Exception {
    dashboard.close();
  }
}
