package reprose.system;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.Notification;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.UserInfo;
import android.os.Binder;
import android.os.IBinder;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Options;

/** The system's side of the calls that Android's own Activity and Service make. */
public final class ActivityService {
  private static final int TASK_ID = 1;
  private static final Map<String, Object> proxies = new HashMap<>();

  private ActivityService() {}

  @Hook({"android.app.ActivityManager#getService", "android.app.ActivityManagerNative#getDefault"})
  public static Object activityManager(Call call) {
    return proxy("android.app.IActivityManager");
  }

  @Hook("android.app.ActivityTaskManager#getService")
  public static Object taskManager(Call call) {
    return proxy("android.app.IActivityTaskManager");
  }

  @Hook("android.app.ActivityClient#getActivityClientController")
  public static Object clientController(Call call) {
    return proxy("android.app.IActivityClientController");
  }

  @Hook("android.app.Instrumentation#execStartActivity,execStartActivities")
  public static Object startActivity(Call call) {
    IBinder token = call.arg(2);
    if (call.args[4] instanceof Intent[] several) {
      for (Intent intent : several) Task.start(intent, token, null, Task.NO_RESULT);
      return null;
    }
    // The result goes to an activity inside a group, or to a fragment, by this name.
    Object target = call.args[3];
    if (target instanceof Activity) target = Reflect.get(target, "mEmbeddedID");
    else if (target != null && !(target instanceof String)) target = Reflect.get(target, "mWho");
    Task.start(call.arg(4), token, (String) target, call.<Integer>arg(5));
    return null;
  }

  @Hook("android.app.Activity#recreate")
  public static Object recreate(Call call) {
    Task.recreate(call.self());
    return null;
  }

  @Hook("android.app.Activity#onBackInvoked")
  public static Object backInvoked(Call call) {
    call.<Activity>self().finishAfterTransition();
    return null;
  }

  @Hook(
      "android.app.sdksandbox.sandboxactivity.SdkSandboxActivityAuthority#isSdkSandboxActivityIntent")
  public static Object isSdkSandbox(Call call) {
    return false;
  }

  private static synchronized Object proxy(String name) {
    return proxies.computeIfAbsent(
        name,
        unused -> {
          Class<?> type = Reflect.type(name);
          return Proxy.newProxyInstance(
              type.getClassLoader(), new Class<?>[] {type}, ActivityService::answer);
        });
  }

  private static Object answer(Object proxy, Method method, Object[] args) {
    Call call = new Call(method.getName(), proxy, args == null ? new Object[0] : args);
    ActivityRecord record = Task.find(call.first(IBinder.class));
    Object answer = record == null ? answerForProcess(call) : answerForActivity(call, record);
    return answer == null ? IdleServices.nothing(method.getReturnType()) : answer;
  }

  private static Object answerForProcess(Call call) {
    return switch (call.method) {
      case "asBinder" -> new Binder();
      case "stopServiceToken" -> Services.stopSelf(call.arg(0), call.<Integer>arg(2));
      case "setServiceForeground" -> {
        Notifications.setForeground(
            call.arg(0), call.<Integer>arg(2), call.first(Notification.class));
        yield null;
      }
      case "getCurrentUser" -> new UserInfo(0, "Owner", 0);
      default -> null;
    };
  }

  private static Object answerForActivity(Call call, ActivityRecord record) {
    ActivityRecord caller = record.resultTo;
    switch (call.method) {
      case "finishActivity" -> Task.finish(record, call.<Integer>arg(1), call.first(Intent.class));
      case "finishActivityAffinity" ->
          Task.records.subList(0, Task.records.indexOf(record) + 1).forEach(Task::cancel);
      case "finishSubActivity" ->
          Task.records.stream()
              .filter(each -> each.resultTo == record && call.args[2].equals(each.requestCode))
              .forEach(Task::cancel);
      case "moveActivityTaskToBack" -> {
        if (!call.<Boolean>arg(1) && !Task.isRoot(record)) return false;
        Task.home();
      }
      case "navigateUpTo" -> navigateUp(record, call.first(Intent.class));
      case "setRequestedOrientation" -> {
        record.orientation = call.<Integer>arg(1);
        Lifecycle.schedule();
      }
      default -> {
        return switch (call.method) {
          case "getRequestedOrientation" -> record.orientation;
          case "getTaskForActivity" -> call.<Boolean>arg(1) && !Task.isRoot(record) ? -1 : TASK_ID;
          case "isTopOfTask" -> Task.top() == record;
          case "willActivityBeVisible" -> true;
          case "getCallingPackage" -> caller == null ? null : Options.PACKAGE;
          case "getCallingActivity" ->
              caller == null ? null : new ComponentName(Options.PACKAGE, caller.info.name);
          default -> null;
        };
      }
    }
    return true;
  }

  private static void navigateUp(ActivityRecord from, Intent up) {
    String parent = up.getComponent().getClassName();
    boolean below =
        Task.records.subList(0, Task.records.indexOf(from)).stream()
            .anyMatch(record -> record.info != null && record.info.name.equals(parent));
    if (below)
      Task.start(
          new Intent(up).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), null, null, Task.NO_RESULT);
    Task.cancel(from);
  }

  @Hook("android.app.ActivityManager#getAppTasks")
  public static Object ownTasks(Call call) {
    return new ArrayList<>(List.of(Reflect.blank(ActivityManager.AppTask.class)));
  }

  @Hook("android.app.ActivityManager$AppTask#getTaskInfo")
  public static Object ownTask(Call call) {
    Object task = new ActivityManager.RecentTaskInfo();
    if (Options.API >= 23) describeTask(task);
    Reflect.set(task, "baseIntent", Task.launchIntent());
    return task;
  }

  @Hook("android.app.ActivityManager#getRunningTasks")
  public static Object runningTasks(Call call) {
    return new ArrayList<>(List.of(describeTask(new ActivityManager.RunningTaskInfo())));
  }

  private static Object describeTask(Object task) {
    ActivityRecord top = Task.top();
    boolean ours = top != null && top.info != null;
    ComponentName name =
        ours ? new ComponentName(Options.PACKAGE, top.info.name) : OtherApps.STAND_IN;
    Reflect.set(task, "topActivity", name);
    Reflect.set(task, "baseActivity", name);
    Reflect.set(task, "numActivities", Task.records.size());
    return task;
  }
}
