package org.ampi4j.transport;

import static java.lang.foreign.MemorySegment.NULL;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import org.ampi4j.types.AmpiException;

/**
 * This process's life in an MPI job. Before each body and before finalising, the processes vote on
 * which of the two comes next, so that none waits for ever for one that has left.
 */
final class NativeJob {
  /** MPI is to be finalised by the thread that initialised it, and a caller's may be gone. */
  private final ExecutorService mainThread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("MPI main").daemon().factory());

  /** Held while a body runs, and for good once the JVM exits. */
  private final Semaphore idle = new Semaphore(1);

  private final NativeEndpoint endpoint;

  NativeJob() {
    boolean ours = Mpi.askInt("MPI_Initialized", "") == 0;
    if (ours) {
      onMainThread(NativeJob::initialise);
    }
    checkLauncher();
    endpoint = new NativeEndpoint(Mpi.COMM_WORLD, ours);
    if (ours) {
      Runtime.getRuntime().addShutdownHook(new Thread(this::exit, "MPI exit"));
    }
  }

  private static void initialise() {
    int wanted = (int) Mpi.LIBRARY.value(Constant.MPI_THREAD_SERIALIZED);
    if (Mpi.askInt("MPI_Init_thread", "ppi", NULL, NULL, wanted) < wanted) {
      throw new AmpiException(Mpi.LIBRARY.file + " was built without MPI_THREAD_SERIALIZED");
    }
    Mpi.call("MPI_Comm_set_errhandler", "hh", Mpi.COMM_WORLD, Mpi.ERRORS_RETURN);
    Mpi.call("MPI_Comm_set_errhandler", "hh", Mpi.COMM_SELF, Mpi.ERRORS_RETURN);
  }

  /** Under a foreign launcher each process would quietly solve the whole problem on its own. */
  private static void checkLauncher() {
    String launched = JobLauncher.size().orElse("1");
    if (Mpi.askInt("MPI_Comm_size", "h", Mpi.COMM_WORLD) == 1 && !launched.equals("1")) {
      throw new AmpiException(
          ("the launcher started %s processes, but %s (%s) makes each rank 0 of 1. Use that"
                  + " library's own mpirun, or set AMPI_MPI_LIBRARY to the launcher's library.")
              .formatted(launched, Mpi.LIBRARY.file, Mpi.LIBRARY.version()));
    }
  }

  private void onMainThread(Runnable work) {
    try {
      CompletableFuture.runAsync(work, mainThread).join();
    } catch (CompletionException e) {
      throw new AmpiException(String.valueOf(e.getCause()), e);
    }
  }

  void run(ThreadFactory threads, RankBody body) {
    if (!idle.tryAcquire()) {
      throw new IllegalStateException(
          "this process is already running as an MPI rank, or exiting; runs cannot overlap");
    }
    try {
      // If MPI was initialised here, it is known to allow calls from any thread.
      if (endpoint.soleUser) {
        complete(threads.newThread(() -> live(body)));
      } else {
        live(body);
      }
    } finally {
      idle.release();
    }
  }

  /** Runs a thread to its end. An interrupt goes to it, and stays with the caller. */
  private void complete(Thread thread) {
    boolean interrupted = false;
    thread.setName("rank " + endpoint.world().rank());
    thread.start();
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
        thread.interrupt();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void live(RankBody body) {
    try {
      long left = endpoint.countExiting(false);
      if (left > 0) {
        throw new AmpiException(
            left + " of the processes exited instead of starting this run, which all must join");
      }
      body.run(endpoint);
    } catch (Throwable cause) {
      abort(cause);
    }
  }

  private void abort(Throwable cause) {
    try {
      report(cause);
    } finally {
      Abort.job();
    }
  }

  private void report(Throwable cause) {
    StringWriter trace = new StringWriter();
    cause.printStackTrace(new PrintWriter(trace));
    Abort.say("rank " + endpoint.world().rank() + ": " + trace);
  }

  /**
   * A process that exits without finalising makes its launcher end the job, but MPICH's then
   * reports success if the exit code was 0. A signal needs no words: the launcher sent or names it.
   */
  private void exit() {
    if (idle.tryAcquire()) {
      onMainThread(this::finalise);
      return;
    }
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      if (Arrays.stream(stack).anyMatch(NativeJob::isExit)) {
        AmpiException cause =
            new AmpiException(
                "System.exit was called in the midst of a run; return or throw instead");
        cause.setStackTrace(
            Arrays.stream(stack)
                .dropWhile(frame -> !isExit(frame))
                .toArray(StackTraceElement[]::new));
        report(cause);
        Abort.process(Abort.LAST_WORDS);
      }
    }
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
  }

  private void finalise() {
    if (endpoint.countExiting(true) == endpoint.world().size()) {
      Mpi.call("MPI_Finalize", "");
    } else {
      // After a split vote the others abort. Leaving first could cut off their message.
      Abort.pause(Abort.LAST_WORDS.multipliedBy(10));
    }
  }
}
