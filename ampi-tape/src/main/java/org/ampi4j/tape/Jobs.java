package org.ampi4j.tape;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.OptionalLong;
import java.util.concurrent.ThreadFactory;
import org.ampi4j.tape.wire.Rank;
import org.ampi4j.transport.Endpoint;
import org.ampi4j.transport.NativeMpi;
import org.ampi4j.transport.ThreadRanks;
import org.ampi4j.types.AmpiException;

/** The life of a rank, for core and for tools alike. */
public final class Jobs {
  private static final ScopedValue<Communicator> WORLD = ScopedValue.newInstance();

  /** What a rank does. */
  @FunctionalInterface
  public interface Body {
    void run(Communicator world) throws Exception;
  }

  private Jobs() {}

  /**
   * As one rank of the MPI job that started this process, or else on {@code ampi.ranks} threads.
   */
  public static void run(ThreadFactory threads, Body body) {
    if (NativeMpi.launched()) {
      refuseInInitialiser();
      NativeMpi.run(threads, endpoint -> runRank(endpoint, body));
    } else {
      run(Integer.parseInt(System.getProperty("ampi.ranks", "2")), threads, body);
    }
  }

  public static void run(int ranks, ThreadFactory threads, Body body) {
    refuseInInitialiser();
    ThreadRanks.run(
        ranks, ThreadRanks.Options.DEFAULT, threads, endpoint -> runRank(endpoint, body));
  }

  public static void runSeeded(
      int ranks, long seed, boolean synchronous, ThreadFactory threads, Body body) {
    refuseInInitialiser();
    var options = new ThreadRanks.Options(synchronous ? -1 : Long.MAX_VALUE, OptionalLong.of(seed));
    ThreadRanks.run(ranks, options, threads, endpoint -> runRank(endpoint, body));
  }

  /** A rank's thread would wait for the class, and the class for the rank. */
  private static void refuseInInitialiser() {
    StackWalker.getInstance()
        .forEach(
            frame -> {
              if (frame.getMethodName().equals("<clinit>")) {
                throw new IllegalStateException(
                    "ranks cannot start while %s is being initialised, since they could wait for that for ever; start them from a method"
                        .formatted(frame.getClassName()));
              }
            });
  }

  /**
   * On a duplicate of an {@code mpi.Intracomm}. Messages are known by their position among all of
   * their tag, so they must never share a communicator with ones that were not counted.
   */
  public static void adopt(Object intracomm, Body body) {
    if (WORLD.isBound()) {
      // The inner calls would belong to no evaluation of the outer rank, and drop its derivatives.
      throw new IllegalStateException(
          "adopt: this thread is running as a rank already; make further communicators from its world");
    }
    Endpoint endpoint = NativeMpi.adopt(handleOf(intracomm));
    try {
      runRank(endpoint, body);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new AmpiException("rank " + endpoint.world().rank() + ": " + e, e);
    }
    endpoint.release();
  }

  /** By reflection, so that nobody needs mpi.jar who does not use it. */
  private static long handleOf(Object intracomm) {
    Class<?> type = intracomm.getClass();
    while (type != null && !type.getName().equals("mpi.Intracomm")) {
      type = type.getSuperclass();
    }
    if (type == null) {
      throw new IllegalArgumentException(
          "adopt: a %s is no mpi.Intracomm".formatted(intracomm.getClass().getName()));
    }
    try {
      Field handle = requireNonNull(type.getSuperclass()).getDeclaredField("handle");
      handle.setAccessible(true);
      long value = handle.getLong(intracomm);
      if (value == 0 || (Boolean) type.getMethod("isNull").invoke(intracomm)) {
        throw new IllegalArgumentException(
            "adopt: the communicator is null or freed, or MPI.Init has not been called");
      }
      return value;
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "adopt: this mpi.Intracomm is not that of Open MPI's Java bindings", e);
    }
  }

  /** The world of the rank that runs on this thread. */
  public static Communicator world() {
    return WORLD.orElseThrow(() -> new IllegalStateException("this thread is no rank's own"));
  }

  /** Runs one rank on the calling thread. */
  public static void runRank(Endpoint endpoint, Body body) throws Exception {
    Rank rank = new Rank(endpoint);
    Communicator world = rank.start();
    ScopedValue.where(WORLD, world)
        .call(
            () -> {
              body.run(world);
              return world;
            });
    rank.end();
  }
}
