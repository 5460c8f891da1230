package io.headcount.api;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Where a bitmap output keeps the integers given to string ids, beside the bitmaps that hold them.
 *
 * <p>A job appends a block to every output's log before any bitmap with its integers leaves, and
 * reads the logs at every start, before it numbers a string. So a crash, an older savepoint or a
 * fresh start goes on with the integers that the stores know, and a new output is sent the whole
 * dictionary. A log that contradicts the job's state or another log stops the job.
 *
 * <p>An implementation only stores and returns blocks; the job does all the checking. Its {@code
 * toString} names the place in error messages, so it must hold no secret.
 */
public interface DictionaryLog extends Serializable {

  /** Connects, creating the log if it is missing. Parallel tasks do this at the same time. */
  Session open() throws IOException;

  /** One task's connection. Calls block, and retry for as long as a fault may pass. */
  interface Session extends Closeable {

    /**
     * Hands over every stored block that {@link DictionaryBlock#isWanted is wanted}, each shard's
     * in the order of their numbers. Repeats and unwanted blocks do no harm.
     *
     * <p>This is called before each append, to notice a second writer. No element of {@code from}
     * ever falls within a session, so a session may go on from where its last read ended.
     */
    void read(int[] from, Reader reader) throws IOException;

    /**
     * Returns once the blocks are durable and visible to {@link #read}. After a failure, each block
     * must be stored whole or not at all, and never without its shard's earlier blocks.
     */
    void append(List<DictionaryBlock> blocks) throws IOException;
  }

  /** Takes the blocks of a log. */
  interface Reader {
    void accept(DictionaryBlock block) throws IOException;
  }
}
