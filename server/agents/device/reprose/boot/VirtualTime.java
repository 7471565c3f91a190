package reprose.boot;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/**
 * The device's clock, which moves only when it is told to. The app's sleeps, timers and dates all
 * follow it, so that waiting costs nothing and a replay does not depend on the machine's speed.
 */
public final class VirtualTime {
  private static final long HOUR = 3_600_000;
  private static final long DAY = 24 * HOUR;
  private static final long NANOS = 1_000_000;
  private static final String SCHEDULER = "java.util.concurrent.ScheduledThreadPoolExecutor";

  /** Every install happens an hour after boot, at ten in the morning of the real day. */
  private static final long BOOT = System.currentTimeMillis() / DAY * DAY + 9 * HOUR;

  private static final Map<Thread, Sleeper> sleepers = new ConcurrentHashMap<>();

  /** Each reading of the date costs a millisecond, for apps that poll it or make ids of it. */
  private static final AtomicLong readings = new AtomicLong();

  private static volatile long uptime = HOUR;
  private static volatile LongConsumer onAdvance;
  private static volatile LongConsumer onMainSleep;

  /** A wait that the clock ends by an interrupt, which the waiting code never sees. */
  private static final class Sleeper {
    final long deadline;
    volatile boolean due;

    Sleeper(long millis) {
      AppThreads.checkpoint();
      deadline = uptime + Math.min(millis, 365 * DAY);
      sleepers.put(Thread.currentThread(), this);
    }

    synchronized void wake(Thread thread) {
      if (due || sleepers.get(thread) != this) return;
      due = true;
      thread.interrupt();
    }

    synchronized void finish(InterruptedException interrupt) throws InterruptedException {
      sleepers.remove(Thread.currentThread());
      if (due) Thread.interrupted();
      AppThreads.checkpoint();
      if (interrupt != null && !due) throw interrupt;
    }
  }

  private VirtualTime() {}

  public static void connect(LongConsumer advanced, LongConsumer mainSleeps) {
    onAdvance = advanced;
    onMainSleep = mainSleeps;
    advanced.accept(uptime);
  }

  public static void rewind() {
    uptime = HOUR;
    readings.set(0);
  }

  public static long uptime() {
    return uptime;
  }

  public static synchronized void advanceTo(long time) {
    if (time <= uptime) return;
    uptime = time;
    onAdvance.accept(time);
    for (Map.Entry<Thread, Sleeper> entry : sleepers.entrySet()) {
      if (entry.getValue().deadline <= time) entry.getValue().wake(entry.getKey());
    }
  }

  /** When the first sleeping thread wakes, or {@code Long.MAX_VALUE}. */
  public static long nextDeadline() {
    long next = Long.MAX_VALUE;
    for (Sleeper sleeper : sleepers.values()) {
      if (!sleeper.due) next = Math.min(next, sleeper.deadline);
    }
    return next;
  }

  public static boolean isSleeping(Thread thread) {
    return sleepers.containsKey(thread);
  }

  static boolean isDue(Thread thread) {
    Sleeper sleeper = sleepers.get(thread);
    return sleeper != null && sleeper.due;
  }

  @Redirect(
      value = System.class,
      in = {
        Redirect.APP,
        "java.util.Date",
        "java.util.GregorianCalendar",
        "java.util.Timer",
        "java.util.TimerThread",
        "java.time.Clock$SystemClock",
        "sun.util.locale.provider.CalendarProviderImpl"
      })
  public static long currentTimeMillis() {
    return BOOT + uptime + readings.incrementAndGet();
  }

  @Hook("java.time.Clock#currentInstant")
  public static Object currentInstant(Call call) {
    return java.time.Instant.ofEpochMilli(currentTimeMillis());
  }

  @Redirect(
      value = System.class,
      in = {Redirect.APP, "java.util.Random", SCHEDULER, SCHEDULER + "$ScheduledFutureTask"})
  public static long nanoTime() {
    return uptime * NANOS;
  }

  @Redirect(Thread.class)
  public static void sleep(long millis) throws InterruptedException {
    if (millis <= 0) {
      Thread.sleep(millis);
    } else if (AppThreads.onMain()) {
      onMainSleep.accept(millis);
    } else {
      Object nobody = new Object();
      synchronized (nobody) {
        wait(nobody, millis);
      }
    }
  }

  @Redirect(Thread.class)
  public static void sleep(long millis, int nanos) throws InterruptedException {
    sleep(nanos > 0 ? millis + 1 : millis);
  }

  @Redirect(TimeUnit.class)
  public static void sleep(TimeUnit unit, long duration) throws InterruptedException {
    if (duration > 0) sleep(Math.max(1, unit.toMillis(duration)));
  }

  @Hook("android.os.SystemClock#sleep")
  public static Object sleepQuietly(Call call) {
    try {
      sleep(call.<Long>arg(0));
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  @Redirect(
      value = Object.class,
      in = {Redirect.APP, "java.util.TimerThread"})
  public static void wait(Object lock, long millis) throws InterruptedException {
    if (millis <= 0 || AppThreads.onMain()) {
      AppThreads.checkpoint();
      lock.wait(millis);
      return;
    }
    Sleeper sleeper = new Sleeper(millis);
    InterruptedException interrupt = null;
    try {
      lock.wait();
    } catch (InterruptedException caught) {
      interrupt = caught;
    } finally {
      sleeper.finish(interrupt);
    }
  }

  @Redirect(value = Object.class, in = "java.util.TimerThread")
  public static void wait(Object lock) throws InterruptedException {
    wait(lock, 0);
  }

  @Redirect(Object.class)
  public static void wait(Object lock, long millis, int nanos) throws InterruptedException {
    wait(lock, nanos > 0 ? millis + 1 : millis);
  }

  @Redirect(value = Condition.class, in = SCHEDULER + "$DelayedWorkQueue")
  public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
    long start = nanoTime();
    Sleeper sleeper = new Sleeper((nanos - 1) / NANOS + 1);
    InterruptedException interrupt = null;
    try {
      condition.await();
    } catch (InterruptedException caught) {
      interrupt = caught;
    } finally {
      sleeper.finish(interrupt);
    }
    return nanos - (nanoTime() - start);
  }

  @Redirect(LockSupport.class)
  public static void parkNanos(Object blocker, long nanos) throws InterruptedException {
    if (nanos <= 0) return;
    Sleeper sleeper = new Sleeper((nanos - 1) / NANOS + 1);
    LockSupport.park(blocker);
    sleeper.finish(null);
  }

  @Redirect(LockSupport.class)
  public static void parkNanos(long nanos) throws InterruptedException {
    parkNanos(null, nanos);
  }
}
