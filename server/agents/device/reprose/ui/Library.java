package reprose.ui;

import android.view.View;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import reprose.host.AppClasses;
import reprose.host.AppLoader;

/**
 * Reads from the libraries inside the APK. The answer is null where shrinking has renamed a member.
 */
final class Library {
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
}
