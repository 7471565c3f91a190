package reprose.system;

import android.app.AlarmManager;
import android.app.PendingIntent;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.boot.VirtualTime;
import reprose.host.Options;

/** Sends the pending intents of alarms when the device's clock reaches them. */
public final class Alarms {
  /** Android puts off an alarm that is nearer, or repeats sooner, than this. */
  private static final long SOONEST_MILLIS = 5000;

  private static final long SHORTEST_PERIOD_MILLIS = 60_000;
  private static final Map<PendingIntent, Runnable> pending = new ConcurrentHashMap<>();

  private Alarms() {}

  static void prepare() {
    pending.clear();
  }

  @Hook(
      "android.app.AlarmManager#set,setExact,setWindow,setAndAllowWhileIdle,setExactAndAllowWhileIdle,"
          + "setRepeating,setInexactRepeating")
  public static Object set(Call call) {
    PendingIntent operation = call.first(PendingIntent.class);
    if (operation == null) return Call.PROCEED;
    int type = call.arg(0);
    boolean byDate = type == AlarmManager.RTC || type == AlarmManager.RTC_WAKEUP;
    long delay =
        call.<Long>arg(1) - (byDate ? VirtualTime.currentTimeMillis() : VirtualTime.uptime());
    long period = call.method.endsWith("Repeating") ? call.<Long>arg(2) : 0;
    schedule(
        operation,
        Math.max(delay, Options.API >= 22 ? SOONEST_MILLIS : MainLoop.FRAME_MILLIS),
        period);
    return null;
  }

  @Hook("android.app.AlarmManager#cancel")
  public static void cancel(Call call) {
    if (call.args[0] instanceof PendingIntent operation) unschedule(operation);
  }

  private static void schedule(PendingIntent operation, long delay, long period) {
    unschedule(operation);
    Runnable ring =
        () -> {
          if (period > 0) schedule(operation, Math.max(period, SHORTEST_PERIOD_MILLIS), period);
          try {
            operation.send();
          } catch (PendingIntent.CanceledException cancelled) {
            unschedule(operation);
          }
        };
    pending.put(operation, ring);
    MainLoop.handler().postDelayed(ring, Math.min(delay, Integer.MAX_VALUE));
  }

  private static void unschedule(PendingIntent operation) {
    Runnable ring = pending.remove(operation);
    if (ring != null) MainLoop.handler().removeCallbacks(ring);
  }
}
