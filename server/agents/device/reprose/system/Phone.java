package reprose.system;

import android.app.Application;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.graphics.Rect;
import android.net.ConnectivityManager;
import android.provider.Settings;
import java.util.Locale;
import org.robolectric.RuntimeEnvironment;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.boot.Offline;
import reprose.host.Options;
import reprose.ui.Windows;

/** How the device is held and what its settings are, which outlasts the app's process. */
public final class Phone {
  private static final String DEFAULTS = qualifiers(Locale.US, false, false);

  private static boolean heldSideways;
  private static boolean dark;
  private static volatile boolean airplaneMode;
  private static Locale language = Locale.US;
  private static String applied;

  private Phone() {}

  static void prepare() {
    applied = DEFAULTS;
    forgetLabels();
    publishAirplaneMode();
    fillInBounds();
  }

  static void reset() {
    heldSideways = false;
    dark = false;
    airplaneMode = false;
    language = Locale.US;
    publishAirplaneMode();
  }

  public static boolean isHeldSideways() {
    return heldSideways;
  }

  static boolean isInAirplaneMode() {
    return airplaneMode;
  }

  public static void turn(boolean sideways) {
    heldSideways = sideways;
    Lifecycle.schedule();
  }

  public static void setDarkMode(boolean on) {
    dark = on;
    Lifecycle.schedule();
  }

  public static void setLanguage(String tag) {
    Locale asked = Locale.forLanguageTag(tag);
    language = asked.getLanguage().matches("[a-z]{2}") ? asked : Locale.US;
    Lifecycle.schedule();
  }

  @SuppressWarnings("deprecation")
  public static void setAirplaneMode(boolean on) {
    airplaneMode = on;
    publishAirplaneMode();
    if (Options.API >= 21) Connectivity.changed();
    Application app = AppProcess.application();
    app.sendBroadcast(new Intent(Intent.ACTION_AIRPLANE_MODE_CHANGED).putExtra("state", on));
    app.sendBroadcast(
        new Intent(ConnectivityManager.CONNECTIVITY_ACTION)
            .putExtra(ConnectivityManager.EXTRA_NO_CONNECTIVITY, on));
  }

  @Hook("android.net.ConnectivityManager#getActiveNetworkInfo,getActiveNetwork")
  public static Object activeNetwork(Call call) {
    return airplaneMode ? null : Call.PROCEED;
  }

  static Configuration configuration() {
    return new Configuration(Resources.getSystem().getConfiguration());
  }

  /**
   * Brings the display and the resources in line, for an activity that asks for this orientation.
   */
  static void configureFor(int requestedOrientation) {
    String wanted = qualifiers(language, isLandscape(requestedOrientation), dark);
    if (wanted.equals(applied)) return;
    applied = wanted;
    RuntimeEnvironment.setQualifiers("+" + wanted);
    Locale.setDefault(language);
    forgetLabels();
    fillInBounds();
    AppProcess.application().onConfigurationChanged(configuration());
    Windows.resize();
  }

  private static boolean isLandscape(int requested) {
    return switch (requested) {
      case ActivityInfo.SCREEN_ORIENTATION_LANDSCAPE,
              ActivityInfo.SCREEN_ORIENTATION_SENSOR_LANDSCAPE,
              ActivityInfo.SCREEN_ORIENTATION_REVERSE_LANDSCAPE,
              ActivityInfo.SCREEN_ORIENTATION_USER_LANDSCAPE ->
          true;
      case ActivityInfo.SCREEN_ORIENTATION_PORTRAIT,
              ActivityInfo.SCREEN_ORIENTATION_NOSENSOR,
              ActivityInfo.SCREEN_ORIENTATION_SENSOR_PORTRAIT,
              ActivityInfo.SCREEN_ORIENTATION_REVERSE_PORTRAIT,
              ActivityInfo.SCREEN_ORIENTATION_USER_PORTRAIT ->
          false;
      case ActivityInfo.SCREEN_ORIENTATION_LOCKED -> applied.contains("-land");
      default -> heldSideways;
    };
  }

  private static String qualifiers(Locale locale, boolean landscape, boolean night) {
    return locale.getLanguage()
        + (locale.getCountry().matches("[A-Z]{2}") ? "-r" + locale.getCountry() : "")
        + (landscape ? "-land" : "-port")
        + (night ? "-night" : "-notnight");
  }

  private static void forgetLabels() {
    Reflect.call(Reflect.type("android.app.ApplicationPackageManager"), "configurationChanged");
  }

  private static void publishAirplaneMode() {
    Offline.setAirplaneMode(airplaneMode);
    Settings.Global.putInt(
        AppProcess.application().getContentResolver(),
        Settings.Global.AIRPLANE_MODE_ON,
        airplaneMode ? 1 : 0);
  }

  /** Robolectric leaves this null, and crash reporters print every field. */
  private static void fillInBounds() {
    if (Options.API != 26) return;
    Resources resources = AppProcess.application().getResources();
    Rect bounds =
        new Rect(
            0,
            0,
            resources.getDisplayMetrics().widthPixels,
            resources.getDisplayMetrics().heightPixels);
    Reflect.set(resources.getConfiguration(), "appBounds", bounds);
  }
}
