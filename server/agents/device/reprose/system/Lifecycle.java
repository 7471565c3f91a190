package reprose.system;

import android.app.Activity;
import android.app.Instrumentation;
import android.content.Intent;
import android.content.res.Configuration;
import android.content.res.TypedArray;
import android.os.Bundle;
import android.os.IBinder;
import android.view.View;
import android.view.WindowManager;
import android.view.WindowManagerGlobal;
import java.util.Map;
import reprose.host.Options;
import reprose.host.Watchdog;

/**
 * Takes activities through their states in Android's order: pause the old, resume the new, stop the
 * old.
 */
final class Lifecycle {
  /** Android stops what is covered only once the new screen has drawn. */
  private static final long STOP_DELAY_MILLIS = 100;

  private static final int CONFIG_WINDOW_CONFIGURATION = 0x20000000;

  private Lifecycle() {}

  static void schedule() {
    MainLoop.noteChange();
    MainLoop.post(Lifecycle::bringUpTop);
  }

  private static void bringUpTop() {
    // A phone takes a while to answer, in which the threads that the app has started get going.
    Watchdog.leave();
    try {
      Background.awaitQuiet();
    } finally {
      Watchdog.enter();
    }
    ActivityRecord top = Task.top();
    for (ActivityRecord record : Task.records) {
      if (record != top) pause(record);
    }
    // If the app asked for another change, another round is queued.
    if (top != Task.top()) return;
    if (top != null && top.info != null) show(top);
    MainLoop.handler().postDelayed(() -> putAwayTheRest(top), STOP_DELAY_MILLIS);
  }

  private static void putAwayTheRest(ActivityRecord top) {
    if (top != Task.top()) return;
    boolean covered = top == null;
    ActivityRecord[] records = Task.records.toArray(new ActivityRecord[0]);
    for (int i = records.length - 1; i >= 0; i--) {
      ActivityRecord record = records[i];
      if (covered && record.noHistory) Task.cancel(record);
      if (record.finishing) {
        destroy(record);
        Task.records.remove(record);
        continue;
      }
      if (covered) stop(record, true);
      covered |= !isSeeThrough(record);
    }
  }

  private static boolean isSeeThrough(ActivityRecord record) {
    if (record.activity == null) return record.other != null && record.other.isDialog();
    TypedArray theme =
        record.activity.obtainStyledAttributes(new int[] {android.R.attr.windowIsTranslucent});
    boolean translucent = theme.getBoolean(0, false);
    theme.recycle();
    return translucent || record.activity.getWindow().isFloating();
  }

  private static void show(ActivityRecord record) {
    AppProcess.start();
    Phone.configureFor(record.orientation);
    if (record.activity == null) {
      create(record, record.savedState == null ? null : record.savedState.read(), null);
    } else {
      reconfigure(record);
      if (record.mustRecreate) recreate(record);
    }
    if (!record.deliveries.isEmpty()) pause(record);
    while (!record.deliveries.isEmpty() && !record.finishing) {
      Reflect.call(Reflect.get(record.activity, "mFragments"), "noteStateNotSaved");
      record.deliveries.remove(0).accept(record.activity);
    }
    if (!record.resumed && !record.finishing) resume(record);
  }

  private static void reconfigure(ActivityRecord record) {
    Configuration now = Phone.configuration();
    int changes = record.configuration.diff(now) & ~CONFIG_WINDOW_CONFIGURATION;
    record.configuration = now;
    if ((changes & ~record.info.getRealConfigChanged()) != 0) {
      record.mustRecreate = true;
      Reflect.set(record.activity, "mConfigChangeFlags", changes);
    } else if (changes != 0) {
      record.activity.onConfigurationChanged(new Configuration(now));
    }
  }

  private static void create(ActivityRecord record, Bundle state, Object retained) {
    create(record, record.intent.read(), state, retained);
  }

  private static void create(ActivityRecord record, Intent intent, Bundle state, Object retained) {
    record.mustRecreate = false;
    record.configuration = Phone.configuration();
    record.info.applicationInfo = AppProcess.application().getApplicationInfo();
    Activity activity =
        Reflect.call(
            AppProcess.thread(),
            "startActivityNow",
            null,
            null,
            intent,
            record.info,
            record.token,
            state,
            retained);
    record.activity = activity;
    if (Options.API >= 28 && !record.finishing) {
      // Up to 27, startActivityNow does these too.
      Reflect.call(activity, "performStart");
      if (state != null) instrumentation().callActivityOnRestoreInstanceState(activity, state);
      instrumentation().callActivityOnPostCreate(activity, state);
    }
    record.stopped = record.finishing;
  }

  /** The state passes from one instance to the next as it is, without a parcel. */
  private static void recreate(ActivityRecord record) {
    Activity old = record.activity;
    Reflect.set(old, "mChangingConfigurations", true);
    pause(record);
    Bundle state = save(record);
    stop(record, false);
    Object retained = Reflect.call(old, "retainNonConfigurationInstances");
    destroy(record);
    create(record, old.getIntent(), state, retained);
  }

  private static void resume(ActivityRecord record) {
    Activity activity = record.activity;
    AppProcess.during(
        "resume activity " + name(activity),
        () -> {
          if (record.stopped && Options.API >= 28) Reflect.call(activity, "performRestart", true);
          Reflect.call(activity, "performResume");
        });
    record.resumed = true;
    record.stopped = false;
    if (record.finishing) return;
    Reflect.set(activity, "mDecor", activity.getWindow().getDecorView());
    activity.getWindow().getAttributes().type = WindowManager.LayoutParams.TYPE_BASE_APPLICATION;
    Reflect.set(activity, "mVisibleFromServer", true);
    if (Reflect.<Boolean>get(activity, "mVisibleFromClient")) Reflect.call(activity, "makeVisible");
  }

  static void newIntent(Activity activity, Intent intent) {
    instrumentation().callActivityOnNewIntent(activity, intent);
  }

  static void result(Activity activity, ActivityRecord from, int code, Intent data) {
    try {
      Reflect.call(
          activity, "dispatchActivityResult", from.resultWho, from.requestCode, code, data);
    } catch (RuntimeException thrown) {
      throw new RuntimeException(
          "Failure delivering result to activity " + name(activity) + ": " + thrown, thrown);
    }
  }

  private static void pause(ActivityRecord record) {
    if (!record.resumed) return;
    record.resumed = false;
    Activity activity = record.activity;
    if (record.finishing) Reflect.set(activity, "mFinished", true);
    AppProcess.during(
        "pause activity " + name(activity),
        () -> {
          if (!record.finishing && Task.top() != record)
            instrumentation().callActivityOnUserLeaving(activity);
          instrumentation().callActivityOnPause(activity);
        });
  }

  private static Bundle save(ActivityRecord record) {
    Bundle state = new Bundle();
    instrumentation().callActivityOnSaveInstanceState(record.activity, state);
    return state;
  }

  private static void stop(ActivityRecord record, boolean save) {
    if (record.activity == null || record.stopped) return;
    pause(record);
    record.stopped = true;
    boolean savesFirst = Options.API < 28 || Options.TARGET_SDK < 28;
    if (save && savesFirst) record.savedState = Parcelled.of(save(record));
    AppProcess.during(
        "stop activity " + name(record.activity),
        () -> Reflect.call(record.activity, "performStop"));
    if (save && !savesFirst) record.savedState = Parcelled.of(save(record));
    View decor = Reflect.get(record.activity, "mDecor");
    if (decor != null) decor.setVisibility(View.INVISIBLE);
  }

  private static void destroy(ActivityRecord record) {
    Activity activity = record.activity;
    if (activity == null) return;
    if (record.finishing) Reflect.set(activity, "mFinished", true);
    stop(record, false);
    AppProcess.during(
        "destroy activity " + name(activity),
        () -> instrumentation().callActivityOnDestroy(activity));
    activity.getWindow().closeAllPanels();
    View decor = Reflect.get(activity, "mDecor");
    if (decor != null && Reflect.<Boolean>get(activity, "mWindowAdded")) {
      IBinder window = decor.getWindowToken();
      activity.getWindowManager().removeViewImmediate(decor);
      if (window != null) WindowManagerGlobal.getInstance().closeAll(window, null, null);
    }
    WindowManagerGlobal.getInstance().closeAll(record.token, null, null);
    Reflect.<Map<?, ?>>get(AppProcess.thread(), "mActivities").remove(record.token);
  }

  private static String name(Activity activity) {
    return activity.getComponentName().toShortString();
  }

  private static Instrumentation instrumentation() {
    return AppProcess.instrumentation();
  }
}
