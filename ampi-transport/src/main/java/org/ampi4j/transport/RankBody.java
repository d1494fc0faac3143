package org.ampi4j.transport;

/** What each rank of a job runs. */
@FunctionalInterface
public interface RankBody {
  /** Runs one rank. Whatever it throws fails the whole job. */
  void run(Endpoint endpoint) throws Exception;
}
