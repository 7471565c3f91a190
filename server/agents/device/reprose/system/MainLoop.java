package reprose.system;

import android.os.Handler;
import android.os.Looper;
import android.os.Message;
import android.os.MessageQueue;
import android.os.SystemClock;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.shadows.ShadowLooper;
import reprose.boot.AppThreads;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.boot.VirtualTime;
import reprose.host.Failures;
import reprose.host.Options;
import reprose.host.Watchdog;
import reprose.ui.Windows;

/** Runs the main looper and moves the clock, which stands still while any other thread works. */
public final class MainLoop {
  public static final long FRAME_MILLIS = 16;

  private static final long SETTLE_MILLIS = 700;

  /** How long the app gets to react to a late change, and how far that may draw settling out. */
  private static final long AFTERMATH_MILLIS = 250;

  private static final long LONGEST_AFTERMATH_MILLIS = 2500;
  private static final long LONGEST_TASK_MILLIS = 10_000;

  /** Other threads work in no time here, so what they post is held back, as if they had not. */
  private static final long THREAD_LATENCY_MILLIS = 40;

  /** A message that posts itself for ever must not stop the clock. */
  private static final int MESSAGES_PER_MILLI = 200;

  private static final long NEVER = Long.MAX_VALUE;

  private static Handler handler;
  private static MessageQueue queue;
  private static volatile long lastChange;
  private static volatile boolean unsettled;
  private static boolean idleHandlersAreDue;

  private MainLoop() {}

  static void prepare() {
    handler = new Handler(Looper.getMainLooper());
    queue = Looper.myQueue();
    lastChange = 0;
    VirtualTime.rewind();
    VirtualTime.connect(SystemClock::setCurrentTimeMillis, MainLoop::sleep);
  }

  public static void post(Runnable work) {
    handler.post(work);
  }

  static Handler handler() {
    return handler;
  }

  /** Runs what may call the app. Whatever escapes is its crash, and nothing runs after that. */
  public static void guard(Runnable work) {
    if (Failures.isOver()) return;
    Watchdog.enter();
    try {
      work.run();
    } catch (Throwable thrown) {
      Failures.crashed(Thread.currentThread(), thrown);
    } finally {
      Watchdog.leave();
    }
  }

  /** Says that something has begun which the user would wait for. */
  public static void noteChange() {
    lastChange = VirtualTime.uptime();
    unsettled = true;
  }

  public static void settleIfChanged() {
    if (unsettled) settle();
  }

  /** Forgets what the app has posted. Frames and barriers are the framework's, and stay. */
  static void dropMessages() {
    List<Handler> targets = new ArrayList<>();
    synchronized (queue) {
      for (Message each = Reflect.get(queue, "mMessages");
          each != null;
          each = Reflect.get(each, "next")) {
        if (each.getTarget() != null && !each.isAsynchronous()) targets.add(each.getTarget());
      }
    }
    for (Handler target : targets) target.removeCallbacksAndMessages(null);
  }

  /** Gives the app the time that a user would before looking at the screen. */
  public static void settle() {
    long start = VirtualTime.uptime();
    pass(SETTLE_MILLIS);
    while (!Failures.isOver()) {
      long now = VirtualTime.uptime();
      boolean changing = now < lastChange + AFTERMATH_MILLIS || Windows.awaitLayout();
      boolean waits =
          changing && now < start + LONGEST_AFTERMATH_MILLIS
              || now < start + LONGEST_TASK_MILLIS && Background.hasSleepingTask();
      if (!waits) break;
      pass(3 * FRAME_MILLIS);
    }
    unsettled = false;
  }

  public static void pass(long millis) {
    long end = VirtualTime.uptime() + millis;
    while (!Failures.isOver()) {
      drain();
      long now = VirtualTime.uptime();
      if (now >= end) return;
      VirtualTime.advanceTo(Math.max(now + 1, Math.min(end, nextEvent(now))));
    }
  }

  /** Runs all that is due now, on every thread. */
  public static void drain() {
    for (int count = 0; count < MESSAGES_PER_MILLI && !Failures.isOver(); count++) {
      if (isDue()) {
        guard(MainLoop::dispatch);
      } else if (idleHandlersAreDue) {
        guard(MainLoop::runIdleHandlers);
      } else {
        guard(Windows::refresh);
        Background.awaitQuiet();
        if (!isDue()) return;
      }
    }
  }

  private static boolean isDue() {
    return nextMessage(queue) <= VirtualTime.uptime();
  }

  private static void dispatch() {
    idleHandlersAreDue = true;
    Message message = takeMessage();
    if (message == null) return;
    message.getTarget().dispatchMessage(message);
    Reflect.call(message, Options.API >= 21 ? "recycleUnchecked" : "recycle");
  }

  /** Another thread may remove the message that was due, and {@code next} would then block. */
  private static Message takeMessage() {
    synchronized (queue) {
      return isDue() ? Reflect.call(queue, "next") : null;
    }
  }

  private static void runIdleHandlers() {
    idleHandlersAreDue = false;
    List<MessageQueue.IdleHandler> waiting;
    synchronized (queue) {
      waiting = List.copyOf(Reflect.<List<MessageQueue.IdleHandler>>get(queue, "mIdleHandlers"));
    }
    for (MessageQueue.IdleHandler each : waiting) {
      if (!each.queueIdle()) queue.removeIdleHandler(each);
    }
  }

  private static long nextEvent(long now) {
    long next = Math.min(nextMessage(queue), VirtualTime.nextDeadline());
    for (Looper looper : ShadowLooper.getAllLoopers()) {
      long due = nextMessage(Reflect.get(looper, "mQueue"));
      if (due > now) next = Math.min(next, due);
    }
    return next;
  }

  private static long nextMessage(MessageQueue of) {
    synchronized (of) {
      Message message = Reflect.get(of, "mMessages");
      if (message != null && message.getTarget() == null) {
        // It is a barrier, which only asynchronous messages pass.
        do {
          message = Reflect.get(message, "next");
        } while (message != null && !message.isAsynchronous());
      }
      return message == null ? NEVER : message.getWhen();
    }
  }

  private static void sleep(long millis) {
    if (!Watchdog.isWatching()) {
      // On a phone a test has a thread of its own, and the app goes on while it sleeps.
      pass(millis);
      return;
    }
    long end = VirtualTime.uptime() + millis;
    for (long now = VirtualTime.uptime(); now < end; now = VirtualTime.uptime()) {
      Background.awaitQuiet();
      long next =
          Math.max(now + 1, Math.min(Math.min(end, now + 1000), VirtualTime.nextDeadline()));
      VirtualTime.advanceTo(next);
      Watchdog.charge(next - now);
      AppThreads.checkpoint();
    }
  }

  @Hook("android.os.Handler#enqueueMessage")
  public static void holdBackOtherThreads(Call call) {
    if (call.args[0] != queue || AppThreads.onMain()) return;
    AppThreads.checkpoint();
    long due = call.arg(2);
    // A time of zero asks for the front of the queue.
    if (due != 0) call.args[2] = due + THREAD_LATENCY_MILLIS;
    noteChange();
  }

  /** There is no display to signal a frame, so the choreographer's own message for one does. */
  @Hook("android.view.Choreographer#scheduleVsyncLocked")
  public static Object scheduleFrame(Call call) {
    Handler frames = Reflect.get(call.self(), "mHandler");
    Message doFrame = frames.obtainMessage(0);
    doFrame.setAsynchronous(true);
    frames.sendMessageDelayed(doFrame, FRAME_MILLIS);
    return null;
  }
}
