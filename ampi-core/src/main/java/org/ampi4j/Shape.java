package org.ampi4j;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.ampi4j.types.Datatype;
import org.ampi4j.types.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * How objects of a class split into primitive fields: a number is one, and a record has its
 * components'.
 */
final class Shape {
  static final Shape ACTIVE_FLOAT = new Shape(Primitive.ACTIVE_FLOAT);

  private static final Map<Class<?>, Primitive> LEAVES =
      Map.of(
          Real.class, Primitive.ACTIVE_DOUBLE,
          Complex.class, Primitive.ACTIVE_COMPLEX,
          boolean.class, Primitive.BOOLEAN,
          byte.class, Primitive.BYTE,
          char.class, Primitive.CHAR,
          short.class, Primitive.SHORT,
          int.class, Primitive.INT,
          long.class, Primitive.LONG,
          float.class, Primitive.FLOAT,
          double.class, Primitive.DOUBLE);

  private static final ClassValue<Shape> KNOWN =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return analyse(type, new ArrayDeque<>());
        }
      };

  private record Component(MethodHandle accessor, Shape shape) {}

  final List<Primitive> primitives;

  /** The fields as C would lay out a flat struct of them. */
  final Datatype type;

  private final List<Component> components;
  private final @Nullable MethodHandle constructor;

  private Shape(Primitive leaf) {
    this(List.of(leaf), List.of(), null);
  }

  private Shape(
      List<Primitive> primitives, List<Component> components, @Nullable MethodHandle constructor) {
    this.primitives = primitives;
    this.components = components;
    this.constructor = constructor;
    type = Datatype.fields(primitives.toArray(Primitive[]::new));
  }

  static Shape of(Class<?> type) {
    return KNOWN.get(type);
  }

  private static Shape analyse(Class<?> type, Deque<Class<?>> enclosing) {
    Primitive leaf = LEAVES.get(type);
    if (leaf != null) {
      return new Shape(leaf);
    }
    if (!type.isRecord() || enclosing.contains(type) || type.getRecordComponents().length == 0) {
      throw new IllegalArgumentException(
          "%s%s cannot be sent: an element is a Real, a Complex, a primitive, or a record of some of those"
              .formatted(
                  type.getTypeName(),
                  enclosing.isEmpty() ? "" : " in " + enclosing.getLast().getName()));
    }
    enclosing.addLast(type);
    RecordComponent[] declared = type.getRecordComponents();
    List<Component> components = new ArrayList<>();
    try {
      for (RecordComponent component : declared) {
        Method accessor = component.getAccessor();
        var _ = accessor.trySetAccessible();
        boolean single =
            component.getType() == Real.class && component.isAnnotationPresent(ActiveFloat.class);
        Shape shape = single ? ACTIVE_FLOAT : analyse(component.getType(), enclosing);
        components.add(new Component(MethodHandles.publicLookup().unreflect(accessor), shape));
      }
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
      var _ = canonical.trySetAccessible();
      enclosing.removeLast();
      return new Shape(
          components.stream().flatMap(component -> component.shape.primitives.stream()).toList(),
          components,
          MethodHandles.publicLookup()
              .unreflectConstructor(canonical)
              .asSpreader(Object[].class, declared.length));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "%s cannot be sent: add \"opens %s to org.ampi4j\" to its module"
              .formatted(type.getName(), type.getPackageName()),
          e);
    }
  }

  /** The number of fields. */
  int width() {
    return primitives.size();
  }

  /** Writes an object's fields from {@code at} on; a null gives nulls. */
  void split(@Nullable Object element, @Nullable Object[] fields, int at) {
    if (constructor == null || element == null) {
      Arrays.fill(fields, at, at + width(), element);
      return;
    }
    int next = at;
    for (Component component : components) {
      component.shape.split(invoke(component.accessor, element), fields, next);
      next += component.shape.width();
    }
  }

  /** The object with the fields from {@code at} on. */
  @Nullable Object join(@Nullable Object[] fields, int at) {
    if (constructor == null) {
      return fields[at];
    }
    @Nullable Object[] arguments = new Object[components.size()];
    for (int c = 0, next = at; c < arguments.length; next += components.get(c++).shape.width()) {
      arguments[c] = components.get(c).shape.join(fields, next);
    }
    return invoke(constructor, arguments);
  }

  private static @Nullable Object invoke(MethodHandle handle, Object argument) {
    try {
      return handle.invoke(argument);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
