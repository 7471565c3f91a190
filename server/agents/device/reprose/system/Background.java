package reprose.system;

import android.os.AsyncTask;
import android.os.HandlerThread;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import reprose.boot.AppThreads;
import reprose.boot.VirtualTime;
import reprose.host.Failures;
import reprose.host.Watchdog;

/** The app's other threads: waiting until they are quiet, and ending them with the process. */
final class Background {
  /**
   * A thread that works this long at a stretch, or is blocked this long, is no longer waited for.
   */
  private static final long WORK_MILLIS = 4000;

  private static final long BLOCKED_MILLIS = 100;
  private static final long LONGEST_WAIT_MILLIS = 15_000;
  private static final long POLL_NANOS = 50_000;
  private static final long END_MILLIS = 500;

  /** The framework keeps these loopers in static fields, and would not start them again. */
  private static final Pattern SHARED =
      Pattern.compile("queued-work-looper|android\\..*|ConnectivityThread|AsyncQueryWorker|fonts");

  private static final Set<Thread> restless = new HashSet<>();

  private Background() {}

  static void awaitQuiet() {
    Map<Thread, Long> workAtStart = new HashMap<>();
    long start = realMillis();
    long lastRunning = start;
    // Twice, since a thread may wake one that was already looked at, and then go to sleep itself.
    for (int quiet = 0; quiet < 2 && !Failures.isOver(); ) {
      long wakeUps = AppThreads.wakeUps();
      List<Thread> busy = busyThreads();
      quiet = busy.isEmpty() && wakeUps == AppThreads.wakeUps() ? quiet + 1 : 0;
      if (busy.isEmpty()) continue;
      long now = realMillis();
      for (Thread thread : busy) {
        if (!isBlockedForGood(thread)) lastRunning = now;
        long work = Watchdog.processorMillis(thread);
        if (work - workAtStart.computeIfAbsent(thread, unused -> work) > WORK_MILLIS)
          restless.add(thread);
      }
      if (now - lastRunning > BLOCKED_MILLIS || now - start > LONGEST_WAIT_MILLIS)
        restless.addAll(busy);
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  /** Espresso waits for an AsyncTask, on a phone too. */
  static boolean hasSleepingTask() {
    for (Thread thread : AppThreads.others()) {
      if (VirtualTime.isSleeping(thread) && thread.getName().contains("AsyncTask")) return true;
    }
    return false;
  }

  @SuppressWarnings("deprecation")
  static void endAll() {
    Collection<?> serial = Reflect.get(AsyncTask.SERIAL_EXECUTOR, "mTasks");
    serial.clear();
    ((ThreadPoolExecutor) AsyncTask.THREAD_POOL_EXECUTOR).getQueue().clear();
    List<Thread> ending = AppThreads.others();
    ending.removeIf(thread -> SHARED.matcher(thread.getName()).matches());
    for (Thread thread : ending) {
      if (thread instanceof HandlerThread looping && Reflect.get(looping, "mLooper") != null) {
        Reflect.call(Reflect.get(looping, "mLooper"), "quit");
      }
      AppThreads.end(thread);
    }
    long deadline = realMillis() + END_MILLIS;
    for (Thread thread : ending) {
      while (thread.isAlive() && realMillis() < deadline) {
        thread.interrupt();
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
    Reflect.set(AsyncTask.SERIAL_EXECUTOR, "mActive", null);
    restless.clear();
  }

  private static List<Thread> busyThreads() {
    List<Thread> threads = AppThreads.others();
    threads.removeIf(thread -> !AppThreads.isBusy(thread));
    restless.retainAll(threads);
    threads.removeAll(restless);
    return threads;
  }

  /** A thread that has been notified also counts as blocked, until it gets a processor. */
  private static boolean isBlockedForGood(Thread thread) {
    return thread.getState() == Thread.State.BLOCKED && Watchdog.awaitsHeldLock(thread);
  }

  private static long realMillis() {
    return System.nanoTime() / 1_000_000;
  }
}
