package reprose.system;

import android.app.Activity;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.os.IBinder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import reprose.host.Options;

/** The back stack. Requests only edit it; {@link Lifecycle} then brings the activities in line. */
public final class Task {
  public static final int NO_RESULT = -1;

  /** Bottom first. */
  static final List<ActivityRecord> records = new CopyOnWriteArrayList<>();

  private static volatile boolean atHome;
  private static int processCount;

  private Task() {}

  static void clear() {
    records.clear();
    atHome = false;
    processCount = 0;
  }

  /** How many processes have died since the install. */
  static int processCount() {
    return processCount;
  }

  /** What the user sees, or null for the home screen. */
  public static ActivityRecord top() {
    ActivityRecord top = null;
    for (ActivityRecord record : records) {
      if (!record.finishing) top = record;
    }
    return atHome ? null : top;
  }

  /** The same, unless the notification shade covers it. */
  public static ActivityRecord front() {
    return Notifications.shade() == null ? top() : Notifications.shade();
  }

  static ActivityRecord find(IBinder token) {
    return records.stream().filter(record -> record.token == token).findFirst().orElse(null);
  }

  /** A tap on the launcher's icon. */
  public static void launch() {
    AppProcess.start();
    Notifications.closeShade();
    atHome = false;
    if (top() == null) start(launchIntent(), null, null, NO_RESULT);
    Lifecycle.schedule();
  }

  public static void home() {
    Notifications.closeShade();
    atHome = true;
    Lifecycle.schedule();
  }

  /** Only what has saved its state comes back, as on a phone. */
  static void processDied() {
    processCount++;
    Notifications.processDied();
    atHome = true;
    records.removeIf(
        record ->
            record.finishing
                || !record.intent.outlivesProcess()
                || record.info != null && (!record.stopped || record.savedState == null));
    for (ActivityRecord record : records) {
      record.activity = null;
      record.resumed = false;
      if (record.savedState != null && !record.savedState.outlivesProcess())
        record.savedState = null;
    }
  }

  static Intent launchIntent() {
    Intent intent =
        AppProcess.application().getPackageManager().getLaunchIntentForPackage(Options.PACKAGE);
    if (intent == null)
      throw new UnsupportedOperationException("the app has no activity for the launcher");
    return intent;
  }

  /** {@code from} is the token of the activity that asks, if one does. */
  public static synchronized void start(Intent given, IBinder from, String who, int requestCode) {
    Intent intent = new Intent(given);
    ActivityRecord record = new ActivityRecord();
    record.info = resolve(intent);
    if (record.info == null) record.other = OtherApps.open(intent);
    else intent.setComponent(new ComponentName(record.info.packageName, record.info.name));
    record.intent = Parcelled.of(intent);
    record.resultWho = who;
    record.requestCode = requestCode;
    ActivityRecord caller = find(from);
    if (requestCode >= 0) record.resultTo = caller;
    else if (caller != null && has(intent, Intent.FLAG_ACTIVITY_FORWARD_RESULT))
      takeOverResult(record, caller);
    atHome = false;
    Lifecycle.schedule();
    if (record.info != null) {
      record.orientation = record.info.screenOrientation;
      record.noHistory =
          (record.info.flags & ActivityInfo.FLAG_NO_HISTORY) != 0
              || has(intent, Intent.FLAG_ACTIVITY_NO_HISTORY);
      if (reuse(record, intent)) return;
    }
    records.add(record);
  }

  /** The app's own activity for this intent, or null. */
  private static ActivityInfo resolve(Intent intent) {
    // Robolectric's resolver does not ask a provider for the type of its URI.
    String type = intent.resolveTypeIfNeeded(AppProcess.application().getContentResolver());
    Intent typed = new Intent(intent).setDataAndType(intent.getData(), type);
    int flags = PackageManager.GET_META_DATA | PackageManager.MATCH_DEFAULT_ONLY;
    List<ResolveInfo> found =
        AppProcess.application().getPackageManager().queryIntentActivities(typed, flags);
    for (ResolveInfo each : found) {
      if (each.activityInfo.packageName.equals(Options.PACKAGE)) return each.activityInfo;
    }
    return null;
  }

  private static void takeOverResult(ActivityRecord record, ActivityRecord caller) {
    record.resultTo = caller.resultTo;
    record.resultWho = caller.resultWho;
    record.requestCode = caller.requestCode;
    caller.resultTo = null;
  }

  /** Applies launch modes and flags. True if an activity that exists takes the intent. */
  private static boolean reuse(ActivityRecord record, Intent intent) {
    boolean newTask = has(intent, Intent.FLAG_ACTIVITY_NEW_TASK);
    if (newTask && has(intent, Intent.FLAG_ACTIVITY_CLEAR_TASK)) finishAll();
    ActivityRecord old = null;
    for (ActivityRecord each : records) {
      if (!each.finishing && each.info != null && each.info.name.equals(record.info.name))
        old = each;
    }
    if (old == null) return false;
    int mode = record.info.launchMode;
    boolean single =
        mode != ActivityInfo.LAUNCH_MULTIPLE || has(intent, Intent.FLAG_ACTIVITY_SINGLE_TOP);
    if (has(intent, Intent.FLAG_ACTIVITY_CLEAR_TOP) || mode == ActivityInfo.LAUNCH_SINGLE_TASK) {
      records
          .subList(records.indexOf(old) + (single ? 1 : 0), records.size())
          .forEach(Task::cancel);
    } else if (has(intent, Intent.FLAG_ACTIVITY_REORDER_TO_FRONT)
        || mode == ActivityInfo.LAUNCH_SINGLE_INSTANCE) {
      records.remove(old);
      records.add(old);
      single = true;
    } else if (newTask
        && isRoot(old)
        && intent.filterEquals(old.intent.read())
        && !(single && top() == old)) {
      return true; // The launcher's intent only brings the task forward.
    }
    if (!single || top() != old) return false;
    old.deliveries.add(activity -> Lifecycle.newIntent(activity, record.intent.read()));
    return true;
  }

  static boolean isRoot(ActivityRecord record) {
    return records.stream()
            .filter(each -> !each.finishing || each == record)
            .findFirst()
            .orElse(null)
        == record;
  }

  public static synchronized void finish(ActivityRecord record, int resultCode, Intent data) {
    if (record == null || record.finishing) return;
    record.finishing = true;
    if (record.resultTo != null) {
      Parcelled<Intent> result = data == null ? null : Parcelled.of(data);
      record.resultTo.deliveries.add(
          activity ->
              Lifecycle.result(
                  activity, record, resultCode, result == null ? null : result.read()));
    }
    Lifecycle.schedule();
  }

  static void cancel(ActivityRecord record) {
    finish(record, Activity.RESULT_CANCELED, null);
  }

  public static void finishAll() {
    records.forEach(Task::cancel);
  }

  public static void recreate(Activity activity) {
    for (ActivityRecord record : records) record.mustRecreate |= record.activity == activity;
    Lifecycle.schedule();
  }

  private static boolean has(Intent intent, int flag) {
    return (intent.getFlags() & flag) != 0;
  }
}
