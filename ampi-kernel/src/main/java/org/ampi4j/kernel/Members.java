package org.ampi4j.kernel;

import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds the classes, methods and fields that bytecode names, as the JVM would. */
final class Members {
  private Members() {}

  static Class<?> type(ClassDesc type, Class<?> user) {
    return MethodType.fromMethodDescriptorString(
            "()" + type.descriptorString(), user.getClassLoader())
        .returnType();
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
  }

  static String descriptor(Executable executable) {
    Class<?> result = executable instanceof Method method ? method.getReturnType() : void.class;
    return MethodType.methodType(result, executable.getParameterTypes()).toMethodDescriptorString();
  }

  static Executable executable(Class<?> owner, String name, String descriptor) {
    if (name.equals("<init>")) {
      for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
        if (descriptor(constructor).equals(descriptor)) {
          return constructor;
        }
      }
    }
    return method(owner, name, descriptor);
  }

  /** The method that {@code owner} declares or inherits. */
  static Method method(Class<?> owner, String name, String descriptor) {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      Method declared = find(type.getDeclaredMethods(), name, descriptor);
      if (declared != null) {
        return declared;
      }
    }
    Method inherited = find(owner.getMethods(), name, descriptor);
    if (inherited == null) {
      throw new Refusal("a call of " + owner.getName() + "." + name, "Call it before the kernel.");
    }
    return inherited;
  }

  /** The method that a virtual call of {@code declared} reaches. */
  static Method override(Class<?> receiver, Method declared) {
    return Modifier.isPrivate(declared.getModifiers())
        ? declared
        : method(receiver, declared.getName(), descriptor(declared));
  }

  private static @Nullable Method find(Method[] methods, String name, String descriptor) {
    for (Method method : methods) {
      if (method.getName().equals(name) && descriptor(method).equals(descriptor)) {
        return method;
      }
    }
    return null;
  }

  static Field field(Class<?> owner, String name) {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
      for (Class<?> face : type.getInterfaces()) {
        for (Field field : face.getFields()) {
          if (field.getName().equals(name)) {
            return field;
          }
        }
      }
    }
    throw new NoSuchFieldError(owner.getName() + "." + name);
  }

  static <M extends AccessibleObject & Member> M opened(M member) {
    if (member.trySetAccessible()) {
      return member;
    }
    Class<?> owner = member.getDeclaringClass();
    Module self = Members.class.getModule();
    throw new Refusal(
        "code of module " + owner.getModule().getName() + " that it may not read",
        "Add \"opens %s%s;\" to that module's module-info.java."
            .formatted(owner.getPackageName(), self.isNamed() ? " to " + self.getName() : ""));
  }

  static @Nullable Object read(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  static @Nullable Object invoke(
      Method method, @Nullable Object receiver, @Nullable Object... arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
