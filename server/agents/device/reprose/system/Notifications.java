package reprose.system;

import android.app.Notification;
import android.app.PendingIntent;
import android.content.ComponentName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Options;
import reprose.system.OtherScreen.Item;

/** The app's notifications, and the shade that lists them. They outlast the app's process. */
public final class Notifications {
  private static final int MOST_LINES = 12;
  private static final Map<List<Object>, List<Item>> posted = new LinkedHashMap<>();
  private static final Map<ComponentName, List<Object>> ofServices = new LinkedHashMap<>();
  private static volatile ActivityRecord shade;

  private Notifications() {}

  static synchronized void reset() {
    posted.clear();
    ofServices.clear();
    closeShade();
  }

  /** Null while it is closed. It covers the app without pausing it. */
  static ActivityRecord shade() {
    return shade;
  }

  public static synchronized void openShade() {
    List<Item> lines = posted.values().stream().flatMap(List::stream).limit(MOST_LINES).toList();
    ActivityRecord record = new ActivityRecord();
    record.other = new OtherScreen("notifications", false, lines);
    shade = record;
    MainLoop.noteChange();
  }

  static void closeShade() {
    shade = null;
  }

  @Hook("android.app.NotificationManager#areNotificationsEnabled")
  public static Object areEnabled(Call call) {
    return Options.API < 33
        || Options.TARGET_SDK < 33
        || Permissions.isGranted("android.permission.POST_NOTIFICATIONS");
  }

  @Hook("android.app.NotificationManager#notify")
  public static void post(Call call) {
    Notification notification = call.first(Notification.class);
    if (Options.API >= 23
        && Options.TARGET_SDK >= 23
        && notification.getSmallIcon() == null
        && Reflect.<Integer>get(notification, "icon") == 0) {
      throw Failures.asAndroid(
          new IllegalArgumentException(
              "Invalid notification (no valid small icon): " + notification));
    }
    show(key(call), notification);
  }

  @Hook("android.app.NotificationManager#cancel,cancelAll")
  public static synchronized void cancel(Call call) {
    posted
        .keySet()
        .removeIf(
            key ->
                !ofServices.containsValue(key) && (call.args.length == 0 || key.equals(key(call))));
  }

  /** A null notification takes the service out of the foreground. */
  static synchronized void setForeground(ComponentName service, int id, Notification notification) {
    posted.remove(ofServices.remove(service));
    if (notification == null) return;
    ofServices.put(service, Arrays.asList(null, id));
    show(ofServices.get(service), notification);
  }

  static synchronized void processDied() {
    posted.keySet().removeAll(ofServices.values());
    ofServices.clear();
  }

  private static List<Object> key(Call call) {
    return Arrays.asList(call.first(String.class), call.first(Integer.class));
  }

  private static synchronized void show(List<Object> key, Notification notification) {
    if (!(Boolean) areEnabled(null)) return;
    List<Item> lines = new ArrayList<>();
    List<Object> dismissed = (notification.flags & Notification.FLAG_AUTO_CANCEL) == 0 ? null : key;
    for (String part : List.of("title", "text")) {
      CharSequence text =
          notification.extras == null
              ? null
              : notification.extras.getCharSequence("android." + part);
      if (text != null) lines.add(line(part, text, notification.contentIntent, dismissed));
    }
    if (notification.actions != null) {
      for (Notification.Action action : notification.actions)
        lines.add(line("action0", action.title, action.actionIntent, null));
    }
    posted.put(key, lines);
  }

  private static Item line(
      String id, CharSequence text, PendingIntent intent, List<Object> dismissed) {
    if (intent == null) return new Item(id, String.valueOf(text), null);
    Runnable send = PendingIntents.sender(intent, null);
    return new Item(
        id,
        String.valueOf(text),
        record -> {
          synchronized (Notifications.class) {
            posted.remove(dismissed);
          }
          closeShade();
          send.run();
        });
  }
}
