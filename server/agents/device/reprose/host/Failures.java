package reprose.host;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import reprose.boot.AppThreads;

/** The first failure of the app's process, which ends it, as the JSON that reprose reads. */
public final class Failures {
  private static final AtomicReference<JsonObject> first = new AtomicReference<>();
  private static volatile boolean exited;

  private Failures() {}

  public static void clear() {
    first.set(null);
    exited = false;
    Lacks.clear();
  }

  /** Null while there is none. */
  public static JsonObject first() {
    return first.get();
  }

  /** Whether the process has failed, or has ended itself. */
  public static boolean isOver() {
    return exited || first.get() != null;
  }

  public static void exit() {
    exited = true;
    throw new AppThreads.Ended();
  }

  public static void crashed(Thread thread, Throwable thrown) {
    if (isOver() || AppThreads.isEnded(thread)) return;
    thrown.printStackTrace();
    List<Throwable> chain = chain(thrown);
    String fault = Blame.deviceFault(chain.get(0));
    first.compareAndSet(null, fault == null ? crash(chain) : device(fault));
  }

  static void hung(StackTraceElement[] stack) {
    JsonObject hang = new JsonObject();
    hang.add("frames", frames(stack));
    if (!exited) first.compareAndSet(null, tagged("hang", hang));
    AppThreads.end(AppThreads.main());
  }

  static JsonObject ofDevice(Throwable thrown) {
    return device(Blame.describe(chain(thrown).get(0)));
  }

  /** For an exception that we throw in Android's place: it is not taken for a fault of ours. */
  public static <T extends Throwable> T asAndroid(T thrown) {
    thrown.setStackTrace(
        Arrays.stream(thrown.getStackTrace())
            .dropWhile(frame -> frame.getClassName().startsWith("reprose."))
            .toArray(StackTraceElement[]::new));
    return thrown;
  }

  /** The root cause, then the exceptions around it. */
  public static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable each = thrown; each != null && !chain.contains(each); each = each.getCause()) {
      chain.add(0, each);
    }
    // The JDK, unlike Android, gives a missing class or a failed initialiser a made-up cause.
    if (chain.size() > 1 && chain.get(0).getClass() == ExceptionInInitializerError.class)
      chain.remove(0);
    return chain;
  }

  private static JsonObject crash(List<Throwable> chain) {
    JsonObject crash = thrown(chain.get(0));
    JsonArray wrappers = new JsonArray();
    for (Throwable wrapper : chain.subList(1, chain.size())) wrappers.add(thrown(wrapper));
    crash.add("wrappers", wrappers);
    return tagged("crash", crash);
  }

  private static JsonObject thrown(Throwable thrown) {
    JsonObject json = new JsonObject();
    json.addProperty("exception", thrown.getClass().getName());
    String message = thrown.getMessage();
    // The JDK explains a null by the numbers of locals, which are the converter's.
    json.addProperty(
        "message", message == null ? null : message.replaceAll(" because \"<local.* is null", ""));
    json.add("frames", frames(thrown.getStackTrace()));
    JsonArray lines = new JsonArray();
    PhoneFrames.of(thrown.getStackTrace()).forEach(frame -> lines.add(frame.line()));
    json.add("lines", lines);
    return json;
  }

  private static JsonArray frames(StackTraceElement[] stack) {
    JsonArray frames = new JsonArray();
    PhoneFrames.of(stack).forEach(frame -> frames.add(frame.name()));
    return frames;
  }

  private static JsonObject device(String reason) {
    JsonObject device = new JsonObject();
    device.addProperty(
        "reason", reason + ". Use --device to run the app on a phone or an emulator");
    return tagged("device", device);
  }

  private static JsonObject tagged(String tag, JsonObject value) {
    JsonObject json = new JsonObject();
    json.add(tag, value);
    return json;
  }
}
