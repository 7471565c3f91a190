package reprose.host;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import reprose.boot.AppThreads;
import reprose.boot.VirtualTime;

/**
 * Finds a main thread that is stuck in one message. It counts the thread's own processor time, and
 * time in which nothing else works, so neither a busy machine nor a cold JVM looks like a hang.
 */
public final class Watchdog {
  private static final long LIMIT_MILLIS = 5000;
  private static final long TICK_MILLIS = 20;

  /** How much faster than real time sleepers wake while the main thread waits for them. */
  private static final long FAST_FORWARD = 10;

  private static final long GRACE_MILLIS = 3000;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static final AtomicLong messages = new AtomicLong();
  private static final AtomicLong stuckMillis = new AtomicLong();
  private static volatile int depth;
  private static volatile boolean testing;

  private Watchdog() {}

  static void start() {
    new Thread(Watchdog::watch, "reprose-watchdog").start();
  }

  /** The main thread begins a message, or anything else that runs the app's code. */
  public static void enter() {
    depth++;
    progress();
  }

  public static void leave() {
    depth--;
    progress();
  }

  public static void setTesting(boolean running) {
    testing = running;
    // What a test called may have thrown before it left.
    depth = 0;
  }

  public static boolean isTesting() {
    return testing;
  }

  /** False while the main thread runs a test's own code, or ours. */
  public static boolean isWatching() {
    return depth > 0;
  }

  private static void progress() {
    messages.incrementAndGet();
    stuckMillis.set(0);
  }

  public static void charge(long millis) {
    if (depth > 0 && stuckMillis.addAndGet(millis) >= LIMIT_MILLIS) {
      Failures.hung(AppThreads.main().getStackTrace());
    }
  }

  @SuppressWarnings("deprecation") // Its replacement needs Java 19.
  public static long processorMillis(Thread thread) {
    return THREADS.getThreadCpuTime(thread.getId()) / 1_000_000;
  }

  @SuppressWarnings("deprecation")
  public static boolean awaitsHeldLock(Thread thread) {
    ThreadInfo info = THREADS.getThreadInfo(thread.getId());
    return info != null && info.getLockOwnerId() >= 0;
  }

  private static void watch() {
    long seen = -1;
    long used = 0;
    long unwinding = 0;
    long testWaited = 0;
    while (true) {
      LockSupport.parkNanos(TICK_MILLIS * 1_000_000);
      Thread main = AppThreads.main();
      // A test shares the main thread, so it would wait for ever for anything that the app does.
      boolean testWaits = testing && depth == 0 && main.getState() == Thread.State.WAITING;
      testWaited = testWaits ? testWaited + TICK_MILLIS : 0;
      if (testWaited > LIMIT_MILLIS) main.interrupt();
      if (depth == 0) continue;
      long worked = processorMillis(main) - used;
      used += worked;
      if (seen != messages.get()) {
        seen = messages.get();
        unwinding = 0;
      } else if (!AppThreads.isEnded(main)) {
        observe(main, worked);
      } else if ((unwinding += TICK_MILLIS) > GRACE_MILLIS && Failures.first() != null) {
        Pipe.replyAndHalt(Failures.first()); // Nothing ends a wait for a monitor.
      }
    }
  }

  private static void observe(Thread main, long worked) {
    Thread.State state = main.getState();
    if (state == Thread.State.RUNNABLE) {
      // A stack trace stops every thread, so most ticks go without one.
      if (stuckMillis.get() < LIMIT_MILLIS / 5) charge(worked);
      else if (!isLinking(main)) pass(worked);
    } else if (AppThreads.others().stream()
        .anyMatch(other -> other.getState() == Thread.State.RUNNABLE)) {
      charge(TICK_MILLIS / 4);
    } else {
      boolean awaitsSleeper =
          state != Thread.State.TIMED_WAITING && VirtualTime.nextDeadline() != Long.MAX_VALUE;
      pass(awaitsSleeper ? TICK_MILLIS * FAST_FORWARD : TICK_MILLIS);
    }
  }

  /**
   * The main thread moves the clock, so while it is stuck the threads that it waits for need us to.
   */
  private static void pass(long millis) {
    if (VirtualTime.nextDeadline() != Long.MAX_VALUE)
      VirtualTime.advanceTo(VirtualTime.uptime() + millis);
    charge(millis);
  }

  /** Whether it is doing work that a phone does not: loading, converting, or running a shadow. */
  private static boolean isLinking(Thread main) {
    boolean inApp = false;
    for (StackTraceElement frame : main.getStackTrace()) {
      String method = frame.getMethodName();
      if (method.equals("loadClass") || method.equals("linkCallSite")) return true;
      inApp |= AppLoader.isApps(frame);
      if (!inApp && frame.getClassName().startsWith("org.robolectric.res.")) return true;
    }
    return false;
  }
}
