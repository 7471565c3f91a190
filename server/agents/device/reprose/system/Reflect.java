package reprose.system;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import reprose.host.AppLoader;

/**
 * The framework's hidden members, by name, whatever the Android version. A target is an object, or
 * a class for its static members. The app's own members of the same name are passed over.
 */
public final class Reflect {
  private static final Map<List<Object>, Optional<Field>> fields = new ConcurrentHashMap<>();
  private static final Map<List<Object>, Optional<Method>> methods = new ConcurrentHashMap<>();

  private Reflect() {}

  public static Class<?> type(String name) {
    try {
      return Class.forName(name, false, Reflect.class.getClassLoader());
    } catch (ClassNotFoundException absent) {
      throw rethrow(absent);
    }
  }

  public static boolean has(Object target, String name) {
    return field(target, name).isPresent();
  }

  @SuppressWarnings("unchecked")
  public static <T> T get(Object target, String name) {
    try {
      return (T) field(target, name).orElseThrow(() -> new NoSuchFieldException(name)).get(target);
    } catch (ReflectiveOperationException absent) {
      throw rethrow(absent);
    }
  }

  public static void set(Object target, String name, Object value) {
    try {
      field(target, name).orElseThrow(() -> new NoSuchFieldException(name)).set(target, value);
    } catch (ReflectiveOperationException absent) {
      throw rethrow(absent);
    }
  }

  /** Calls the shortest overload that can take these, filling in what later versions appended. */
  @SuppressWarnings("unchecked")
  public static <T> T call(Object target, String name, Object... args) {
    try {
      Method method =
          method(target, name, args.length).orElseThrow(() -> new NoSuchMethodException(name));
      Class<?>[] types = method.getParameterTypes();
      Object[] all = Arrays.copyOf(args, types.length);
      for (int i = args.length; i < all.length; i++)
        all[i] = types[i] == String.class ? "" : zero(types[i]);
      return (T) method.invoke(target, all);
    } catch (ReflectiveOperationException failed) {
      throw rethrow(failed);
    }
  }

  /** An instance whose constructor has not run. */
  static Object blank(Class<?> type) {
    return call(
        Reflect.<Object>get(type("sun.misc.Unsafe"), "theUnsafe"), "allocateInstance", type);
  }

  static Object zero(Class<?> type) {
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }

  /** Throws it, or what it stands for, whether or not it is checked. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException rethrow(Throwable thrown) throws E {
    throw (E) (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown);
  }

  private static Optional<Field> field(Object target, String name) {
    Class<?> start = frameworkClass(target);
    return fields.computeIfAbsent(
        List.of(start, name),
        unused -> {
          for (Class<?> type = start; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
              if (!field.getName().equals(name)) continue;
              field.setAccessible(true);
              return Optional.of(field);
            }
          }
          return Optional.empty();
        });
  }

  private static Optional<Method> method(Object target, String name, int arguments) {
    Class<?> start = frameworkClass(target);
    return methods.computeIfAbsent(
        List.of(start, name, arguments),
        unused -> {
          Optional<Method> found = Optional.empty();
          for (Class<?> type = start;
              type != null && found.isEmpty();
              type = type.getSuperclass()) {
            found =
                Arrays.stream(type.getDeclaredMethods())
                    .filter(
                        each ->
                            each.getName().equals(name) && each.getParameterCount() >= arguments)
                    .min(Comparator.comparingInt(Method::getParameterCount));
          }
          found.ifPresent(method -> method.setAccessible(true));
          return found;
        });
  }

  private static Class<?> frameworkClass(Object target) {
    Class<?> type = target instanceof Class<?> given ? given : target.getClass();
    while (AppLoader.isApps(type)) type = type.getSuperclass();
    return type;
  }
}
