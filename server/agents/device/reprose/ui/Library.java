package reprose.ui;

import android.view.View;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprose.host.AppClasses;
import reprose.host.AppLoader;

/**
 * Reads from the libraries inside the APK. The answer is null where shrinking has renamed a member.
 */
final class Library {
  private static final Pattern POSITION = Pattern.compile(" position=(\\d+) id=");

  private Library() {}

  static Object call(Object target, String name, View... args) {
    if (target == null || AppClasses.declarer(target.getClass(), name).isEmpty()) return null;
    try {
      Class<?> declarer =
          target
              .getClass()
              .getClassLoader()
              .loadClass(AppClasses.declarer(target.getClass(), name).replace('/', '.'));
      Method method =
          args.length == 0
              ? declarer.getDeclaredMethod(name)
              : declarer.getDeclaredMethod(name, View.class);
      method.setAccessible(true);
      return method.invoke(target, (Object[]) args);
    } catch (ReflectiveOperationException | LinkageError notNow) {
      return null;
    }
  }

  static Object field(Object target, String name) {
    for (Class<?> type = target.getClass(); AppLoader.isApps(type); type = type.getSuperclass()) {
      if (!Listeners.isLibrarys(type.getName())) continue;
      try {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(target);
      } catch (ReflectiveOperationException | LinkageError notHere) {
        // It may be a superclass's.
      }
    }
    return null;
  }

  /** The place of a recycled row, which its holder's text gives in any build. Null if unknown. */
  static Integer rowOf(View row) {
    Object params = row.getLayoutParams();
    for (Class<?> type = params.getClass(); AppLoader.isApps(type); type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!AppLoader.isApps(field.getType())) continue;
        try {
          field.setAccessible(true);
          Matcher position = POSITION.matcher(String.valueOf(field.get(params)));
          if (position.find()) return Integer.valueOf(position.group(1));
        } catch (IllegalAccessException | RuntimeException ofTheApps) {
          // An app may have given its holder another text.
        }
      }
    }
    return null;
  }
}
