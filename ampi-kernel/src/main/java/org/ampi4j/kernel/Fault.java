package org.ampi4j.kernel;

/** An exception that a body throws when it reaches a certain place. */
record Fault(Class<?> kind, String message) {
  RuntimeException exception() {
    try {
      if (kind.getConstructor(String.class).newInstance(message) instanceof RuntimeException e) {
        return e;
      }
      return new IllegalStateException(message);
    } catch (ReflectiveOperationException e) {
      return new IllegalStateException(message, e);
    }
  }
}
