package reprose.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Which of the project's objects the glue can reach, and by what Java expression. It reads fields
 * and calls no getter, so that it changes neither the objects nor the coverage.
 */
final class Heap {
  private static final int DEEPEST = 3;
  private static final int MOST_OBJECTS = 200;

  private final Set<String> classes;
  private final Map<Class<?>, Object> glue = new LinkedHashMap<>();

  private Heap(Set<String> classes) {
    this.classes = classes;
  }

  static Heap ifWanted() {
    String file = System.getProperty("reprose.classes");
    try {
      return file == null ? null : new Heap(new HashSet<>(Files.readAllLines(Paths.get(file))));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  void forget() {
    glue.clear();
  }

  /** Each is the glue's class, an expression in it, and the class of its value. */
  List<List<String>> after(Object step) {
    List<List<String>> found = new ArrayList<>();
    try {
      Object owner = owner(step);
      if (owner != null) glue.put(owner.getClass(), owner);
      for (Object each : glue.values()) survey(each, found);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
      // What was found so far still holds.
    }
    return found;
  }

  /** The object whose method or lambda the step ran. */
  private static Object owner(Object step) throws ReflectiveOperationException {
    ArrayDeque<Object> queue = new ArrayDeque<>(Collections.singleton(step));
    for (int looks = 0; looks < MOST_OBJECTS && !queue.isEmpty(); looks++) {
      Map<String, Object> parts = new LinkedHashMap<>();
      Object next = queue.remove();
      for (Field field : fields(next.getClass())) parts.put(field.getName(), read(field, next));
      Object factory = parts.getOrDefault("lookup", parts.get("objectFactory"));
      if (factory != null && parts.get("method") instanceof Method) {
        Method lookUp = factory.getClass().getMethod("getInstance", Class.class);
        lookUp.setAccessible(true);
        return lookUp.invoke(factory, ((Method) parts.get("method")).getDeclaringClass());
      }
      if (parts.get("body") != null) {
        List<Field> captured = fields(parts.get("body").getClass());
        return captured.isEmpty() ? null : read(captured.get(0), parts.get("body"));
      }
      parts.forEach(
          (name, part) -> {
            if (part != null && name.toLowerCase(Locale.ROOT).contains("definition"))
              queue.add(part);
          });
    }
    return null;
  }

  private void survey(Object owner, List<List<String>> found) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    ArrayDeque<Reach> queue = new ArrayDeque<>();
    for (Field field : fields(owner.getClass())) {
      boolean isVisible =
          field.getDeclaringClass() == owner.getClass()
              || Modifier.isProtected(field.getModifiers());
      if (isVisible && !field.isSynthetic())
        queue.add(new Reach(field.getName(), field.getType(), read(field, owner), 0));
    }
    while (!queue.isEmpty() && seen.size() < MOST_OBJECTS) {
      Reach reach = queue.remove().firstElement();
      if (reach.value == null || !seen.add(reach.value)) continue;
      Class<?> type = reach.value.getClass();
      boolean isOwn = classes.contains(type.getName());
      boolean isBeside = type.getPackage() == owner.getClass().getPackage();
      boolean isNameable =
          type.getCanonicalName() != null && (Modifier.isPublic(type.getModifiers()) || isBeside);
      // Objects that the glue classes share are compiled with the tests.
      if (!isNameable
          || !isOwn && type.getProtectionDomain() != owner.getClass().getProtectionDomain())
        continue;
      String code =
          reach.declared == type
              ? reach.code
              : "((" + type.getCanonicalName() + ") " + reach.code + ")";
      if (isOwn) found.add(Arrays.asList(owner.getClass().getName(), code, type.getName()));
      for (Field field : reach.depth < DEEPEST ? fields(type) : new ArrayList<Field>()) {
        if (Modifier.isStatic(field.getModifiers()) || field.getType().isPrimitive()) continue;
        Method getter = getter(type, field);
        if (getter != null) {
          queue.add(
              new Reach(
                  code + "." + getter.getName() + "()",
                  getter.getReturnType(),
                  read(field, reach.value),
                  reach.depth + 1));
        } else if (Modifier.isPublic(field.getModifiers())
            || isBeside && !Modifier.isPrivate(field.getModifiers())) {
          queue.add(
              new Reach(
                  code + "." + field.getName(),
                  field.getType(),
                  read(field, reach.value),
                  reach.depth + 1));
        }
      }
    }
  }

  private static Method getter(Class<?> type, Field field) {
    for (Method method : type.getMethods()) {
      boolean isNamed =
          method.getName().equals(field.getName())
              || method.getName().equalsIgnoreCase("get" + field.getName());
      if (isNamed
          && method.getParameterCount() == 0
          && method.getReturnType().isAssignableFrom(field.getType())) return method;
    }
    return null;
  }

  private static List<Field> fields(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
      fields.addAll(Arrays.asList(type.getDeclaredFields()));
    }
    return fields;
  }

  private static Object read(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException | RuntimeException closed) {
      return null;
    }
  }

  private static final class Reach {
    final String code;
    final Class<?> declared;
    final Object value;
    final int depth;

    Reach(String code, Class<?> declared, Object value, int depth) {
      this.code = code;
      this.declared = declared;
      this.value = value;
      this.depth = depth;
    }

    /** A collection of the JDK stands for its first element. */
    Reach firstElement() {
      if (value == null || value.getClass().getClassLoader() != null) return this;
      Collection<?> elements;
      String first;
      if (Map.class.isAssignableFrom(declared)) {
        elements = ((Map<?, ?>) value).values();
        first = ".values().iterator().next()";
      } else if (Collection.class.isAssignableFrom(declared)) {
        elements = (Collection<?>) value;
        first = List.class.isAssignableFrom(declared) ? ".get(0)" : ".iterator().next()";
      } else {
        return this;
      }
      return new Reach(
          code + first,
          Object.class,
          elements.isEmpty() ? null : elements.iterator().next(),
          depth);
    }
  }
}
