package reprose.system;

import android.content.ActivityNotFoundException;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageManager;
import android.content.pm.ResolveInfo;
import android.speech.RecognizerIntent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;

/** Stands in for the apps that come with a phone. Any other app is not installed. */
public final class OtherApps {
  static final ComponentName STAND_IN =
      new ComponentName("com.android.standin", "com.android.standin.StandIn");

  private static final Set<String> SCHEMES =
      Set.of(
          "http", "https", "mailto", "tel", "sms", "smsto", "geo", "market", "package", "content",
          "file");

  private OtherApps() {}

  static OtherScreen open(Intent intent) {
    if (intent.hasExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES))
      return Permissions.dialog(intent);
    ComponentName named = intent.getComponent();
    if (!handles(intent)) {
      throw Failures.asAndroid(
          new ActivityNotFoundException(
              named == null
                  ? "No Activity found to handle " + intent
                  : "Unable to find explicit activity class "
                      + named.toShortString()
                      + "; have you declared this activity in your AndroidManifest.xml?"));
    }
    String name = intent.getAction() == null ? named.getClassName() : intent.getAction();
    return new OtherScreen(name, false, Pickers.choices(intent));
  }

  private static boolean handles(Intent intent) {
    String target =
        intent.getComponent() == null
            ? intent.getPackage()
            : intent.getComponent().getPackageName();
    if (target != null) return target.equals("android") || target.startsWith("com.android.");
    String action = String.valueOf(intent.getAction());
    if (action.equals(Intent.ACTION_VIEW) && intent.getType() == null) {
      return intent.getScheme() != null && SCHEMES.contains(intent.getScheme());
    }
    return action.startsWith("android.");
  }

  @Hook(value = "android.app.ApplicationPackageManager#queryIntentActivities", after = true)
  public static void offerStandIn(Call call) {
    if (((List<?>) call.result).isEmpty() && handles(call.arg(0)))
      call.result = new ArrayList<>(List.of(standIn()));
  }

  @Hook(value = "android.app.ApplicationPackageManager#resolveActivity", after = true)
  public static void resolveToStandIn(Call call) {
    if (call.result == null && handles(call.arg(0))) call.result = standIn();
  }

  private static ResolveInfo standIn() {
    ActivityInfo activity = new ActivityInfo();
    activity.packageName = STAND_IN.getPackageName();
    activity.name = STAND_IN.getClassName();
    activity.exported = true;
    activity.nonLocalizedLabel = "Another app";
    activity.applicationInfo = new ApplicationInfo();
    activity.applicationInfo.packageName = activity.packageName;
    activity.applicationInfo.nonLocalizedLabel = activity.nonLocalizedLabel;
    ResolveInfo found = new ResolveInfo();
    found.activityInfo = activity;
    return found;
  }

  @Hook(value = "android.speech.RecognizerIntent#getVoiceDetailsIntent", after = true)
  public static void offerRecognizer(Call call) {
    if (call.result == null)
      call.result = new Intent(RecognizerIntent.ACTION_GET_LANGUAGE_DETAILS).setComponent(STAND_IN);
  }
}
