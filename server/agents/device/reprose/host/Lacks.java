package reprose.host;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What the app has asked for in vain, so that a crash which follows from that is not its own. */
public final class Lacks {
  /** By a class of the app's that is waiting for a call: what would have made the call. */
  private static final Map<Class<?>, String> listeners = new ConcurrentHashMap<>();

  /** By a method of the app's: what it got an empty answer about. */
  private static final Map<String, String> askers = new ConcurrentHashMap<>();

  private Lacks() {}

  static void clear() {
    listeners.clear();
    askers.clear();
  }

  /** The fields that this listener would set stay null. */
  public static void neverCalls(Object listener, String what) {
    if (AppLoader.isApps(listener.getClass())) listeners.put(listener.getClass(), what);
  }

  /** The app's method that is calling gets less than any phone would give it. */
  public static void answersEmptily(String what) {
    StackTraceElement asker = appsFrame(new Throwable());
    if (asker != null) askers.put(asker.getClassName() + "." + asker.getMethodName(), what);
  }

  /** The framework is patched to call this after a native method that has nothing behind it. */
  public static void nativeSideOf(String className) {
    answersEmptily("the native side of " + className);
  }

  /** What was missing where this was thrown, or null. */
  static String behind(Throwable cause) {
    StackTraceElement at = appsFrame(cause);
    if (at == null) return null;
    String asked = askers.get(at.getClassName() + "." + at.getMethodName());
    if (asked != null) return asked;
    boolean metNull =
        cause instanceof NullPointerException
            || String.valueOf(cause.getMessage()).startsWith("lateinit property");
    for (Map.Entry<Class<?>, String> listener :
        metNull ? listeners.entrySet() : List.<Map.Entry<Class<?>, String>>of()) {
      var read = AppClasses.code().fieldsRead(internal(at.getClassName()), at.getMethodName());
      for (String method : callbacks(listener.getKey())) {
        var written =
            AppClasses.code().fieldsWritten(internal(listener.getKey().getName()), method);
        if (!Collections.disjoint(read, written)) return listener.getValue();
      }
    }
    return null;
  }

  private static List<String> callbacks(Class<?> listener) {
    return Arrays.stream(listener.getDeclaredMethods())
        .filter(
            method ->
                method.getName().equals("onReceiveValue")
                    || Arrays.toString(method.getAnnotations()).contains("JavascriptInterface"))
        .map(Method::getName)
        .toList();
  }

  /** Kotlin's runtime throws on behalf of its caller. */
  private static StackTraceElement appsFrame(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .filter(frame -> AppLoader.isApps(frame) && !frame.getClassName().startsWith("kotlin."))
        .findFirst()
        .orElse(null);
  }

  private static String internal(String name) {
    return name.replace('.', '/');
  }
}
