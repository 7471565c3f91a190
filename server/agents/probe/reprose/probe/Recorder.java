package reprose.probe;

import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reports what Cucumber does. It asks by reflection, since each version has other classes. */
final class Recorder {
  private static final int MOST_FRAMES = 60;
  private static final Heap HEAP = Heap.ifWanted();

  private Recorder() {}

  static void started(Object testCase) {
    Object location = ask(testCase, "getLocation");
    Object line = location == null ? ask(testCase, "getLine") : ask(location, "getLine");
    String file =
        URI.create(ask(testCase, "getUri").toString().replace(" ", "%20")).getSchemeSpecificPart();
    Events.send("started", "file", file, "line", line);
    if (HEAP != null) HEAP.forget();
  }

  static void step(Object step, Object result) {
    Throwable error = (Throwable) ask(result, "getError");
    List<String> frames = new ArrayList<>();
    for (StackTraceElement frame :
        error == null ? new StackTraceElement[0] : error.getStackTrace()) {
      if (frames.size() < MOST_FRAMES)
        frames.add(frame.getClassName() + ":" + frame.getFileName() + ":" + frame.getLineNumber());
    }
    boolean isHook = ask(step, "getHookType") != null;
    Events.send(
        "step",
        "hook",
        isHook,
        "status",
        ask(result, "getStatus").toString().toLowerCase(Locale.ROOT),
        "error",
        error == null ? null : error.toString(),
        "assertion",
        error instanceof AssertionError,
        "frames",
        frames,
        "heap",
        HEAP == null || isHook || error != null ? new ArrayList<>() : HEAP.after(step));
  }

  static void finished() {
    Events.send("finished");
  }

  /** Null if it has no such method. */
  private static Object ask(Object owner, String name) {
    try {
      Method method = owner.getClass().getMethod(name);
      method.setAccessible(true);
      return method.invoke(owner);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
