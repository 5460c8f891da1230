package io.headcount.job.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.archive.segment.Folder;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import org.apache.flink.core.fs.Path;

/** An archive's folder: a folder of segments for each metric, and one for string ids. */
public final class Archive {
  /** No metric's folder has a dot in its name. */
  private static final String STRINGS = "ids.strings";

  private final Folder root;

  public Archive(String location) throws IOException {
    root = new Folder(new Path(location));
  }

  /** Opens an archive that a user named, and refuses a folder that is none. */
  public static Archive existing(String location) throws IOException {
    Archive archive = new Archive(location);
    if (!archive.root.exists()) {
      throw new IllegalArgumentException("there is no folder " + archive.root);
    }
    if (!archive.root.segments().isEmpty()) {
      throw new IllegalArgumentException(
          "%s holds segments itself; name the archive's own folder, as in output.archive.dir"
              .formatted(archive.root));
    }
    return archive;
  }

  /** A name that is safe as a folder's, with {@code ~XX} for each unusual byte. */
  static String folderName(String metric) {
    return URLEncoder.encode(metric, UTF_8)
        .replace("+", "%20")
        .replace(".", "%2E")
        .replace("*", "%2A")
        .replace('%', '~');
  }

  public List<String> metrics() throws IOException {
    return root.children().stream()
        .filter(name -> name.matches("([\\w-]|~\\p{XDigit}{2})++"))
        .map(name -> URLDecoder.decode(name.replace('~', '%'), UTF_8))
        .toList();
  }

  public Folder segments(String metric) throws IOException {
    return root.child(folderName(metric));
  }

  public Folder strings() throws IOException {
    return root.child(STRINGS);
  }

  /**
   * Makes the folder, and refuses one whose bitmaps hold other integers than this job's would mean.
   */
  void prepare(boolean stringIds) throws IOException {
    root.create();
    // In this order, since a job writes strings before the bitmaps that need them.
    boolean hasBitmaps = false;
    for (String metric : metrics()) {
      hasBitmaps = hasBitmaps || !segments(metric).segments().isEmpty();
    }
    boolean hasStrings = !strings().segments().isEmpty();
    if (stringIds ? hasBitmaps && !hasStrings : hasStrings) {
      throw new IllegalStateException(
          stringIds
              ? "the archive %s holds integer ids, or has lost its folder %s, so string ids would mix with other users; write to a new folder"
                  .formatted(root, STRINGS)
              : "the archive %s holds string ids, so integer ids would mix with other users; write to a new folder"
                  .formatted(root));
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
