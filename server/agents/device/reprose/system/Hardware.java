package reprose.system;

import android.app.Application;
import android.content.Context;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.hardware.Sensor;
import android.media.MediaMetadataRetriever;
import android.os.BatteryManager;
import android.provider.Settings;
import java.util.List;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowMediaPlayer;
import org.robolectric.shadows.ShadowSensor;
import org.robolectric.shadows.ShadowSensorManager;
import reprose.boot.Call;
import reprose.boot.Hook;

/** What any phone has and Robolectric leaves out. Each gap makes some app crash or give up. */
public final class Hardware {
  private static final List<String> FEATURES =
      List.of(
          PackageManager.FEATURE_TOUCHSCREEN,
          PackageManager.FEATURE_CAMERA,
          PackageManager.FEATURE_LOCATION,
          PackageManager.FEATURE_MICROPHONE,
          PackageManager.FEATURE_TELEPHONY,
          PackageManager.FEATURE_WIFI,
          PackageManager.FEATURE_BLUETOOTH,
          "android.hardware.screen",
          "android.hardware.sensor");

  private Hardware() {}

  @SuppressWarnings("deprecation")
  static void prepare() {
    Application app = AppProcess.application();
    ShadowMediaPlayer.setMediaInfoProvider(source -> new ShadowMediaPlayer.MediaInfo());
    ShadowSensorManager sensors = Shadow.extract(app.getSystemService(Context.SENSOR_SERVICE));
    for (int type = Sensor.TYPE_ACCELEROMETER; type <= Sensor.TYPE_ROTATION_VECTOR; type++) {
      sensors.addSensor(ShadowSensor.newInstance(type));
    }
    Settings.Secure.putString(
        app.getContentResolver(), Settings.Secure.ANDROID_ID, "0123456789abcdef");
    app.sendStickyBroadcast(
        new Intent(Intent.ACTION_BATTERY_CHANGED)
            .putExtra(BatteryManager.EXTRA_LEVEL, 80)
            .putExtra(BatteryManager.EXTRA_SCALE, 100)
            .putExtra(BatteryManager.EXTRA_STATUS, BatteryManager.BATTERY_STATUS_DISCHARGING));
  }

  @Hook("android.app.ApplicationPackageManager#hasSystemFeature")
  public static Object hasFeature(Call call) {
    String feature = String.valueOf(call.args[0]);
    return FEATURES.stream().anyMatch(feature::startsWith);
  }

  /** Without one, a phone shows the overflow button. */
  @Hook("android.view.ViewConfiguration#hasPermanentMenuKey")
  public static Object hasMenuKey(Call call) {
    return false;
  }

  @Hook("android.os.UserManager#isUserUnlocked,isUserUnlockingOrUnlocked")
  public static Object isUnlocked(Call call) {
    return true;
  }

  @Hook(value = "android.media.MediaMetadataRetriever#extractMetadata", after = true)
  public static void describeMedia(Call call) {
    if (call.result != null) return;
    call.result =
        switch (call.<Integer>arg(0)) {
          case MediaMetadataRetriever.METADATA_KEY_DURATION -> "10000";
          case MediaMetadataRetriever.METADATA_KEY_VIDEO_WIDTH -> "320";
          case MediaMetadataRetriever.METADATA_KEY_VIDEO_HEIGHT -> "240";
          default -> null;
        };
  }
}
