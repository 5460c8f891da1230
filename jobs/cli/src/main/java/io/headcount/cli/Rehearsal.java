package io.headcount.cli;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.regex.Pattern;

/**
 * What the launcher runs to record classes: a command on a file, and then the classes that other
 * jobs need besides, above all Kafka's client. It connects to no broker.
 */
public final class Rehearsal {
  private static final Pattern FURTHER =
      Pattern.compile(
          "io\\.headcount\\.(?!cli\\.(demo|dashboard)).*"
              + "|org\\.apache\\.kafka\\.(clients|common)\\.(?!security\\.oauth).*"
              + "|org\\.apache\\.flink\\.(runtime\\.(checkpoint|state\\.filesystem)|state\\.rocksdb)\\..*"
              + "|org\\.apache\\.parquet\\.format\\..*");

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Logging.configure(args);
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    int status = Main.execute(nowhere, nowhere, args);
    ClassLoader loader = Rehearsal.class.getClassLoader();
    for (ClassPath.ClassInfo found : ClassPath.from(loader).getAllClasses()) {
      if (FURTHER.matcher(found.getName()).matches()) {
        try {
          // Initialising also records the lambdas of constants.
          Class.forName(found.getName(), true, loader);
        } catch (ClassNotFoundException | LinkageError e) {
          // It needs an optional library, so no job loads it either.
        }
      }
    }
    System.exit(status);
  }
}
