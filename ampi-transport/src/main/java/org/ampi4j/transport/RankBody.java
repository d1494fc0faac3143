package org.ampi4j.transport;

/** What each rank of a job runs. */
@FunctionalInterface
public interface RankBody {
  void run(Endpoint endpoint) throws Exception;
}
