package org.ampi4j.check.program;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ampi4j.Comm;
import org.ampi4j.GraphComm;
import org.jspecify.annotations.Nullable;

/**
 * Finds the method of {@link Comm} for a move by MPI's naming rules, so a call that is missing
 * fails.
 */
final class NamedCalls {
  private static final Map<String, List<Method>> METHODS =
      Stream.of(GraphComm.class.getMethods()).collect(Collectors.groupingBy(Method::getName));

  private NamedCalls() {}

  static String name(Move.Send send, boolean blocking) {
    String name =
        switch (send.protocol()) {
          case STANDARD -> "send";
          case SYNCHRONOUS -> "sSend";
          case BUFFERED -> "bSend";
          case READY -> "rSend";
        };
    return blocking
        ? name
        : send.persistent() ? name + "Init" : name.equals("send") ? "iSend" : "i" + name;
  }

  static String name(Move.Collective call, boolean blocking) {
    String name =
        call.pattern().call
            + switch (call.form()) {
              case EVEN -> "";
              case VARYING -> "v";
              case SEPARATE -> "w";
            };
    return blocking ? name : "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  /**
   * Calls the method that has this name, takes a buffer or none first, and has so many parameters.
   */
  static @Nullable Object invoke(
      Comm comm, String name, List<? extends @Nullable Object> arguments) {
    Method method =
        METHODS.getOrDefault(name, List.of()).stream()
            .filter(any -> any.getParameterCount() == arguments.size())
            .filter(
                any ->
                    arguments.isEmpty() || any.getParameterTypes()[0].isAssignableFrom(List.class))
            .findFirst()
            .orElseThrow(
                () ->
                    new AssertionError(
                        "Comm has no %s of %d arguments".formatted(name, arguments.size())));
    try {
      return method.invoke(comm, arguments.toArray());
    } catch (ReflectiveOperationException e) {
      switch (e.getCause()) {
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw new LinkageError(name, e);
      }
    }
  }
}
