package org.ampi4j.testing;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Enforces {@link OnBothTransports#seconds}. It is a listener of the platform, found as a service,
 * because Jupiter's time limits and tags mean nothing to jqwik.
 */
public final class TimeLimit implements TestExecutionListener {
  private final Map<TestIdentifier, CompletableFuture<Boolean>> inTime = new ConcurrentHashMap<>();

  /** The nearest mark on a test's method, its class or the classes around that. */
  static Optional<OnBothTransports> mark(Optional<TestSource> source) {
    if (!(source.orElse(null) instanceof MethodSource method)) {
      return Optional.empty();
    }
    Optional<OnBothTransports> mark =
        findAnnotation(method.getJavaMethod(), OnBothTransports.class);
    for (Class<?> type = method.getJavaClass();
        mark.isEmpty() && type != null;
        type = type.getEnclosingClass()) {
      mark = findAnnotation(type, OnBothTransports.class);
    }
    return mark;
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      mark(test.getSource()).ifPresent(mark -> watch(test, mark.seconds()));
    }
  }

  private void watch(TestIdentifier test, int seconds) {
    Thread runner = Thread.currentThread();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    inTime.put(test, finished);
    CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS)
        .execute(
            () -> {
              synchronized (this) {
                if (finished.complete(false)) {
                  System.err.printf("%s took more than %d s%n", test.getUniqueId(), seconds);
                  runner.interrupt();
                }
              }
            });
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    CompletableFuture<Boolean> finished = inTime.remove(test);
    if (finished != null && !finished.complete(true)) {
      Thread.interrupted();
    }
  }
}
