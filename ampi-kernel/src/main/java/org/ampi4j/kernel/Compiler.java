package org.ampi4j.kernel;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Compiles bodies, each once for all threads: it holds code, and nothing of any one call. */
public final class Compiler {
  private record Traced(Method entry, Trace trace) {}

  private final Vocabulary vocabulary;
  private final ClassValue<List<Traced>> traces =
      new ClassValue<>() {
        @Override
        protected List<Traced> computeValue(Class<?> body) {
          return new CopyOnWriteArrayList<>();
        }
      };

  public Compiler(Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** How many doubles the emitted loops take at once, and what runs them unless told otherwise. */
  public static String describe() {
    if (Vectors.WIDTH == 0) {
      return "none; kernels are interpreted";
    }
    return Vectors.WIDTH
        + " doubles, "
        + switch (MachineStage.WIDTH) {
          case NARROW -> "as AVX2 code";
          case WIDE -> "as AVX-512 code";
          case null -> "interpreted until the JIT has compiled them";
        };
  }

  /**
   * Prepares the calls of {@code entry} on {@code body} for all indices in a box.
   *
   * @param box three axes, none empty, of which the body takes the last ones
   * @param total the scalar to which results are added, if {@code entry} has a result
   * @throws UnsupportedOperationException if the body cannot be compiled
   * @throws IndexOutOfBoundsException if an access that every iteration makes leaves its array
   */
  public Launch launch(
      Object body, Method entry, Box box, @Nullable Object total, Workspace workspace) {
    List<Traced> known = traces.get(body.getClass());
    for (int tried = 0; ; tried++) {
      if (tried == known.size()) {
        synchronized (known) {
          if (tried == known.size()) {
            known.add(new Traced(entry, Tracer.trace(vocabulary, body, entry, total)));
          }
        }
      }
      Traced traced = known.get(tried);
      @Nullable Object[] values =
          traced.entry.equals(entry) ? traced.trace.uniforms.evaluate(body, total) : null;
      if (values != null) {
        return new Launch(vocabulary, traced.trace, values, box, workspace);
      }
    }
  }
}
