package io.headcount.job.upgrade;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.slf4j.LoggerFactory;

/**
 * Refuses, by name, the changes that Flink itself would reject in its own terms before any operator
 * could compare the job with its state. The operators check all other changes.
 */
public final class Upgrade {
  private static final String FOLD = "-fold";
  private static final String DICTIONARY = "-dictionary";

  private Upgrade() {}

  /**
   * Compares a job with the savepoint or checkpoint that the options restore, if there is one.
   *
   * @throws IllegalArgumentException if the job cannot continue from it
   */
  public static void check(ReadableConfig options, String name, int shards, boolean stringIds) {
    String path = options.get(StateRecoveryOptions.SAVEPOINT_PATH);
    if (path == null) {
      return;
    }
    Map<String, OperatorState> operators = operatorsByUid(path);
    OperatorState fold = operators.get(name + FOLD);
    if (fold == null) {
      for (String uid : operators.keySet()) {
        if (uid.endsWith(FOLD)) {
          throw refusal(path, "name", uid.substring(0, uid.length() - FOLD.length()), name);
        }
      }
    } else if (fold.getMaxParallelism() != shards) {
      throw refusal(path, "shards", fold.getMaxParallelism(), shards);
    } else if (operators.containsKey(name + DICTIONARY) && !stringIds) {
      throw refusal(path, "input.id.type", "string", "an integer type");
    }
  }

  private static Map<String, OperatorState> operatorsByUid(String path) {
    Map<String, OperatorState> operators = new HashMap<>();
    try {
      var location = AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
      try (var in = new DataInputStream(location.getMetadataHandle().openInputStream())) {
        Checkpoints.loadCheckpointMetadata(
                in, Upgrade.class.getClassLoader(), location.getExternalPointer())
            .getOperatorStates()
            .forEach(state -> state.getOperatorUid().ifPresent(uid -> operators.put(uid, state)));
      }
    } catch (IOException e) {
      // The cluster may reach a path that its client cannot. If not, Flink fails the restore.
      LoggerFactory.getLogger(Upgrade.class)
          .warn(
              "The savepoint cannot be read here, so only the cluster checks it: {}", e.toString());
    }
    return operators;
  }

  private static IllegalArgumentException refusal(
      String path, String setting, Object saved, Object given) {
    return new IllegalArgumentException(
        ("%s cannot change on a restore: it was %s in %s, but is now %s. Set it back, or start"
                + " without that state and read the input again")
            .formatted(setting, saved, path, given));
  }
}
