package reprose.system;

import android.app.Application;
import android.content.Context;
import android.content.Intent;
import android.content.pm.FeatureInfo;
import android.content.pm.PackageManager;
import android.content.res.Resources;
import android.graphics.drawable.BitmapDrawable;
import android.hardware.Sensor;
import android.media.MediaMetadataRetriever;
import android.os.BatteryManager;
import android.provider.Settings;
import java.util.List;
import java.util.Map;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowMediaPlayer;
import org.robolectric.shadows.ShadowSensor;
import org.robolectric.shadows.ShadowSensorManager;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Lacks;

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

  private static final int BATTERY_PERCENT = 80;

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
    Settings.Secure.putString(
        app.getContentResolver(),
        Settings.Secure.DEFAULT_INPUT_METHOD,
        "com.android.inputmethod.latin/.LatinIME");
    Map.of(
            Settings.System.SCREEN_BRIGHTNESS,
            128,
            Settings.System.SCREEN_BRIGHTNESS_MODE,
            0,
            Settings.System.SCREEN_OFF_TIMEOUT,
            60_000,
            Settings.System.ACCELEROMETER_ROTATION,
            1)
        .forEach((name, value) -> Settings.System.putInt(app.getContentResolver(), name, value));
    app.sendStickyBroadcast(
        new Intent(Intent.ACTION_BATTERY_CHANGED)
            .putExtra(BatteryManager.EXTRA_LEVEL, BATTERY_PERCENT)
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

  @Hook(value = "android.app.ApplicationPackageManager#getSystemAvailableFeatures", after = true)
  public static void listFeatures(Call call) {
    if (call.result == null) call.result = new FeatureInfo[0];
  }

  @Hook(
      value =
          "android.telephony.TelephonyManager#getDeviceId,getImei,getSubscriberId,getSimSerialNumber,getSimOperatorName,getLine1Number",
      after = true)
  public static void identify(Call call) {
    if (call.result == null)
      call.result = call.method.matches(".*(Name|1Number)") ? "" : "0".repeat(15);
  }

  @Hook("android.app.WallpaperManager#getDrawable,getFastDrawable,peekDrawable,peekFastDrawable")
  public static Object wallpaper(Call call) {
    return new BitmapDrawable(Resources.getSystem(), SamplePicture.bitmap());
  }

  /** Android's answer on a phone without NFC is null, where Robolectric may throw. */
  @Hook("android.nfc.NfcAdapter#getDefaultAdapter")
  public static Object noNfc(Call call) {
    return null;
  }

  @Hook({
    "android.media.MediaMetadataRetriever#getFrameAtTime,getScaledFrameAtTime",
    "android.media.ThumbnailUtils#createVideoThumbnail"
  })
  public static Object videoFrame(Call call) {
    return SamplePicture.bitmap();
  }

  @Hook("android.os.BatteryManager#getIntProperty")
  public static Object charge(Call call) {
    return call.args[0].equals(BatteryManager.BATTERY_PROPERTY_CAPACITY)
        ? BATTERY_PERCENT
        : Call.PROCEED;
  }

  @Hook("android.media.CamcorderProfile#get")
  public static void askForVideoCamera(Call call) {
    Lacks.answersEmptily("a video camera");
  }

  @Hook({
    "android.graphics.pdf.PdfDocument#startPage",
    "android.graphics.pdf.PdfRenderer#openPage,getPageCount"
  })
  public static void askForPdf(Call call) {
    Lacks.answersEmptily("Android's PDF engine");
  }
}
