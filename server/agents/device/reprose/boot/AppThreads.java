package reprose.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The threads of the app's process: whether they have work to do, and how they are ended. */
public final class AppThreads {
  /** Unwinds a thread whose process is over. */
  public static final class Ended extends Error {
    private static final long serialVersionUID = 1;

    public Ended() {
      super("the app's process has ended", null, false, false);
    }
  }

  private static final class State {
    volatile boolean parked;

    /** The JVM reports an unparked thread as waiting until it gets a processor. */
    volatile boolean woken;

    volatile boolean ended;
  }

  private static final Map<Thread, State> threads = new ConcurrentHashMap<>();
  private static final AtomicLong wakeUps = new AtomicLong();
  private static volatile Thread main;
  private static volatile boolean mainEnded;
  private static volatile boolean anyEnded;

  private AppThreads() {}

  /** Makes the calling thread the main thread of a new process. */
  public static void beginProcess() {
    main = Thread.currentThread();
    releaseMain();
  }

  public static Thread main() {
    return main;
  }

  public static boolean onMain() {
    return Thread.currentThread() == main;
  }

  /** Those that are alive and not ended, without the main thread. */
  public static List<Thread> others() {
    List<Thread> alive = new ArrayList<>();
    for (Map.Entry<Thread, State> entry : threads.entrySet()) {
      if (entry.getKey().getState() == Thread.State.TERMINATED) threads.remove(entry.getKey());
      else if (!entry.getValue().ended) alive.add(entry.getKey());
    }
    return alive;
  }

  public static boolean isBusy(Thread thread) {
    State state = threads.get(thread);
    // The flags are read first: a thread clears them only once it is seen to run.
    if (state != null && state.parked && state.woken || VirtualTime.isDue(thread)) return true;
    Thread.State now = thread.getState();
    return now == Thread.State.RUNNABLE || now == Thread.State.BLOCKED;
  }

  /** Changes whenever one thread starts or unparks another. */
  public static long wakeUps() {
    return wakeUps.get();
  }

  /** The JVM cannot stop a thread, so it throws {@link Ended} at its next checkpoint. */
  public static void end(Thread thread) {
    State state = threads.get(thread);
    if (thread == main) mainEnded = true;
    else if (state != null) state.ended = true;
    anyEnded = true;
    thread.interrupt();
  }

  /** Lets the main thread run again after {@link #end}. Only it may call this. */
  public static void releaseMain() {
    mainEnded = false;
    Thread.interrupted();
    anyEnded = stragglers() > 0;
  }

  public static boolean isEnded(Thread thread) {
    State state = threads.get(thread);
    return thread == main ? mainEnded : state != null && state.ended;
  }

  /** How many ended threads are still alive. */
  public static int stragglers() {
    int count = 0;
    for (Map.Entry<Thread, State> entry : threads.entrySet()) {
      if (entry.getValue().ended && entry.getKey().isAlive()) count++;
    }
    return count;
  }

  /** Converted code calls this in every loop. */
  public static void checkpoint() {
    if (anyEnded && isEnded(Thread.currentThread())) throw new Ended();
  }

  /** These are the waits at whose start a throw leaves the queue or the lock sound. */
  @Hook({
    "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject#await,awaitNanos",
    "java.util.concurrent.SynchronousQueue#take,poll",
    "android.os.MessageQueue#nativePollOnce"
  })
  public static void beforeWaiting(Call call) {
    if (!onMain()) checkpoint();
  }

  @Hook("java.lang.Thread#start")
  public static void beforeStart(Call call) {
    Thread thread = call.self();
    if (main == null || !main.getThreadGroup().parentOf(thread.getThreadGroup())) return;
    checkpoint();
    threads.putIfAbsent(thread, new State());
    wakeUps.incrementAndGet();
  }

  @Hook("java.util.concurrent.locks.LockSupport#unpark")
  public static void beforeUnpark(Call call) {
    State state = call.args[0] == null ? null : threads.get(call.<Thread>arg(0));
    if (state == null) return;
    state.woken = true;
    wakeUps.incrementAndGet();
  }

  @Hook("java.util.concurrent.locks.LockSupport#park,parkNanos,parkUntil")
  public static void beforePark(Call call) {
    State state = threads.get(Thread.currentThread());
    if (state != null) state.parked = true;
  }

  @Hook(value = "java.util.concurrent.locks.LockSupport#park,parkNanos,parkUntil", after = true)
  public static void afterPark(Call call) {
    State state = threads.get(Thread.currentThread());
    if (state == null) return;
    state.woken = false;
    state.parked = false;
  }
}
