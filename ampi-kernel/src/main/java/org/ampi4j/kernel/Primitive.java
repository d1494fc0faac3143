package org.ampi4j.kernel;

import java.lang.classfile.TypeKind;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pure static method of {@link Primitives} or {@link Math}, which is what it means in Java. */
record Primitive(String name, Method method, TypeKind type) {
  private static final Map<String, Primitive> NAMED = table();

  /** One of {@link Primitives}, or a function of {@link Math} on doubles. */
  static Primitive named(String name) {
    return Objects.requireNonNull(NAMED.get(name), name);
  }

  /** Only the overloads on doubles go by their plain names, which rules are looked up by. */
  static Primitive of(Method method) {
    boolean plain = method.getDeclaringClass() == Primitives.class || isOnDoubles(method);
    return new Primitive(
        plain ? method.getName() : method.toString(),
        method,
        TypeKind.from(method.getReturnType()));
  }

  private static boolean isOnDoubles(Method method) {
    return method.getParameterCount() > 0 && method.getParameterTypes()[0] == double.class;
  }

  private static Map<String, Primitive> table() {
    Map<String, Primitive> table = new HashMap<>();
    for (Method method : Math.class.getMethods()) {
      if (isOnDoubles(method)) {
        table.put(method.getName(), of(method));
      }
    }
    for (Method method : Primitives.class.getDeclaredMethods()) {
      table.put(method.getName(), of(method));
    }
    table.put("imax", of(Members.method(Math.class, "max", "(II)I")));
    return table;
  }

  @Nullable Object evaluate(@Nullable Object[] arguments) {
    return Members.invoke(method, null, arguments);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Primitive primitive && method.equals(primitive.method);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
