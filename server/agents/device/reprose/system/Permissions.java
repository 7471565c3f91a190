package reprose.system;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import reprose.boot.Call;
import reprose.boot.FileJail;
import reprose.boot.Hook;
import reprose.host.Options;

/**
 * What the app may do. From Android 6 on it must ask for the dangerous permissions, a group at a
 * time.
 */
public final class Permissions {
  private static final String PREFIX = "android.permission.";
  private static final String READ_STORAGE = PREFIX + "READ_EXTERNAL_STORAGE";
  private static final String WRITE_STORAGE = PREFIX + "WRITE_EXTERNAL_STORAGE";

  /** What the dialog asks, for the permissions whose names match. */
  private static final Map<String, String> GROUPS =
      Map.of(
          "(READ|WRITE)_EXTERNAL_STORAGE|READ_MEDIA_.*",
              "access photos, media, and files on your device",
          "(READ|WRITE)_CONTACTS|GET_ACCOUNTS", "access your contacts",
          "(READ|WRITE)_CALENDAR", "access your calendar",
          "ACCESS_(FINE|COARSE|BACKGROUND)_LOCATION", "access this device's location",
          "CAMERA", "take pictures and record video",
          "RECORD_AUDIO", "record audio",
          "READ_PHONE_(STATE|NUMBERS)|CALL_PHONE|(READ|WRITE)_CALL_LOG|PROCESS_OUTGOING_CALLS",
              "make and manage phone calls",
          "(SEND|RECEIVE|READ)_SMS|RECEIVE_(MMS|WAP_PUSH)", "send and view SMS messages",
          "BODY_SENSORS|BLUETOOTH_(SCAN|CONNECT|ADVERTISE)", "use sensors and nearby devices",
          "POST_NOTIFICATIONS", "send you notifications");

  /** The user's last answer for each group. */
  private static final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  private Permissions() {}

  static void reset() {
    answers.clear();
    applyToStorage();
  }

  /** As a test's GrantPermissionRule does. */
  public static void grant(String permission) {
    if (group(permission) != null) answer(group(permission), true);
  }

  static boolean isGranted(String permission) {
    if (!isDeclared(permission)) return false;
    String group = group(permission);
    return group == null
        || Options.API < 23
        || Options.TARGET_SDK < 23
        || answers.getOrDefault(group, false);
  }

  @Hook({
    "android.app.ContextImpl#checkPermission",
    "android.app.ApplicationPackageManager#checkPermission"
  })
  public static Object check(Call call) {
    return status(call.arg(0));
  }

  @Hook("android.app.ApplicationPackageManager#shouldShowRequestPermissionRationale")
  public static Object wasDenied(Call call) {
    String group = group(call.arg(0));
    return group != null && !answers.getOrDefault(group, true);
  }

  /** Asks for the groups that are not yet allowed. With none to ask for, it closes at once. */
  static OtherScreen dialog(Intent request) {
    String[] permissions =
        request.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    List<String> groups =
        Arrays.stream(permissions)
            .filter(each -> isDeclared(each) && !isGranted(each))
            .map(Permissions::group)
            .distinct()
            .toList();
    if (groups.isEmpty()) {
      OtherScreen none = new OtherScreen(request.getAction(), true, List.of());
      MainLoop.post(
          () ->
              Task.records.stream()
                  .filter(it -> it.other == none)
                  .forEach(it -> close(it, permissions)));
      return none;
    }
    return ask(request.getAction(), groups, permissions);
  }

  private static OtherScreen ask(String name, List<String> groups, String[] permissions) {
    CharSequence app =
        AppProcess.application()
            .getApplicationInfo()
            .loadLabel(AppProcess.application().getPackageManager());
    List<OtherScreen.Item> items = new ArrayList<>();
    items.add(
        new OtherScreen.Item(
            "permission_message", "Allow " + app + " to " + groups.get(0) + "?", null));
    for (boolean allow : new boolean[] {true, false}) {
      items.add(
          new OtherScreen.Item(
              allow ? "permission_allow_button" : "permission_deny_button",
              allow ? "Allow" : "Deny",
              record -> {
                answer(groups.get(0), allow);
                if (groups.size() == 1) close(record, permissions);
                else record.other = ask(name, groups.subList(1, groups.size()), permissions);
              }));
    }
    return new OtherScreen(name, true, items);
  }

  private static void close(ActivityRecord dialog, String[] permissions) {
    int[] results = Arrays.stream(permissions).mapToInt(Permissions::status).toArray();
    Intent data =
        new Intent()
            .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES, permissions)
            .putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, results);
    Task.finish(dialog, Activity.RESULT_OK, data);
  }

  private static void answer(String group, boolean allow) {
    answers.put(group, allow);
    applyToStorage();
  }

  private static void applyToStorage() {
    boolean writes = isGranted(WRITE_STORAGE) || Options.API >= 29;
    FileJail.allowStorage(writes || isGranted(READ_STORAGE), writes);
  }

  private static int status(String permission) {
    return isGranted(permission)
        ? PackageManager.PERMISSION_GRANTED
        : PackageManager.PERMISSION_DENIED;
  }

  private static boolean isDeclared(String permission) {
    List<String> declared = AppProcess.manifest().requestedPermissions;
    boolean implied =
        READ_STORAGE.equals(permission) && declared.contains(WRITE_STORAGE)
            || Options.TARGET_SDK < 4
                && Set.of(READ_STORAGE, WRITE_STORAGE).contains(String.valueOf(permission));
    return implied || declared.contains(permission);
  }

  static String group(String permission) {
    if (permission == null || !permission.startsWith(PREFIX)) return null;
    for (Map.Entry<String, String> group : GROUPS.entrySet()) {
      if (permission.substring(PREFIX.length()).matches(group.getKey())) return group.getValue();
    }
    return null;
  }

  /**
   * The user gives these in the settings, which this device lacks, so asking for them is enough.
   */
  @Hook({
    "android.os.Environment#isExternalStorageManager",
    "android.app.AlarmManager#canScheduleExactAlarms",
    "android.provider.Settings#canDrawOverlays"
  })
  public static Object hasSpecialAccess(Call call) {
    List<String> names =
        switch (call.method) {
          case "isExternalStorageManager" -> List.of("MANAGE_EXTERNAL_STORAGE");
          case "canDrawOverlays" -> List.of("SYSTEM_ALERT_WINDOW");
          default -> List.of("SCHEDULE_EXACT_ALARM", "USE_EXACT_ALARM");
        };
    return names.stream().anyMatch(name -> isDeclared(PREFIX + name));
  }
}
