package reprose.system;

import android.content.Intent;
import android.content.pm.ApplicationInfo;
import android.content.pm.InstallSourceInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.PermissionGroupInfo;
import android.content.pm.PermissionInfo;
import android.content.pm.Signature;
import android.content.pm.SigningInfo;
import android.content.res.Resources;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.RSAPublicKeySpec;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowSigningInfo;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Certificates;
import reprose.host.Options;

/** What a phone's package manager knows of the app and of Android, and Robolectric's does not. */
@SuppressWarnings("deprecation")
public final class Packages {
  private static final String MANAGER = "android.app.ApplicationPackageManager#";
  private static final long INSTALLED = 1_700_000_000_000L;
  private static Signature signature;

  private Packages() {}

  /** A library for debugging may add an icon of its own, so the app's is the manifest's first. */
  @Hook(value = MANAGER + "getLaunchIntentForPackage", after = true)
  public static void preferOwnIcon(Call call) {
    if (!Options.PACKAGE.equals(call.args[0]) || !(call.result instanceof Intent launch)) return;
    AppProcess.manifest().activities.stream()
        .filter(activity -> activity.info.enabled && !activity.info.name.contains("leakcanary"))
        .filter(
            activity ->
                activity.intents.stream()
                    .anyMatch(
                        filter ->
                            filter.hasAction(Intent.ACTION_MAIN)
                                && filter.hasCategory(Intent.CATEGORY_LAUNCHER)))
        .findFirst()
        .ifPresent(activity -> launch.setClassName(Options.PACKAGE, activity.info.name));
  }

  @Hook(value = MANAGER + "getPackageInfo", after = true)
  public static void describe(Call call) throws GeneralSecurityException {
    if (!(call.result instanceof PackageInfo info)) return;
    if (info.firstInstallTime == 0) info.firstInstallTime = info.lastUpdateTime = INSTALLED;
    long flags =
        call.args[1] instanceof Integer plain
            ? plain
            : Reflect.<Long>call(call.args[1], "getValue");
    if ((flags & (PackageManager.GET_SIGNATURES | PackageManager.GET_SIGNING_CERTIFICATES)) == 0)
      return;
    // Robolectric does not read certificates, and libraries hash the first without looking.
    info.signatures = new Signature[] {signature()};
    if (Options.API < 28) return;
    info.signingInfo = new SigningInfo();
    Shadow.<ShadowSigningInfo>extract(info.signingInfo).setSignatures(info.signatures);
  }

  @Hook(MANAGER + "getApplicationIcon")
  public static Object icon(Call call) {
    if (!Options.PACKAGE.equals(call.args[0])) return Call.PROCEED;
    ApplicationInfo info = AppProcess.application().getApplicationInfo();
    return info.icon == 0
        ? call.<PackageManager>self().getDefaultActivityIcon()
        : AppProcess.application().getResources().getDrawable(info.icon);
  }

  @Hook(MANAGER + "getResourcesForApplication")
  public static Object resources(Call call) {
    return "android".equals(call.args[0]) ? Resources.getSystem() : Call.PROCEED;
  }

  /** Nobody installed it, as with adb. */
  @Hook(MANAGER + "getInstallSourceInfo")
  public static Object installer(Call call) {
    return Reflect.blank(InstallSourceInfo.class);
  }

  @Hook(MANAGER + "getPermissionInfo")
  public static Object permission(Call call) {
    String name = String.valueOf(call.args[0]);
    if (!name.startsWith("android.permission.")) return Call.PROCEED;
    PermissionInfo info = new PermissionInfo();
    info.name = name;
    info.packageName = "android";
    if (Permissions.group(name) == null) return info;
    info.protectionLevel = PermissionInfo.PROTECTION_DANGEROUS;
    info.nonLocalizedLabel = Permissions.group(name);
    info.group = "android.permission-group.UNDEFINED";
    return info;
  }

  @Hook(MANAGER + "getPermissionGroupInfo")
  public static Object permissionGroup(Call call) {
    if (!String.valueOf(call.args[0]).startsWith("android.")) return Call.PROCEED;
    PermissionGroupInfo info = new PermissionGroupInfo();
    info.name = call.arg(0);
    info.packageName = "android";
    return info;
  }

  @Hook("android.webkit.WebView#getCurrentWebViewPackage")
  public static Object webView(Call call) {
    PackageInfo info = new PackageInfo();
    info.packageName = "com.android.webview";
    info.versionName = "130.0.0.0";
    info.versionCode = 672_300_000;
    return info;
  }

  private static synchronized Signature signature() throws GeneralSecurityException {
    if (signature == null) {
      RSAPublicKeySpec key =
          new RSAPublicKeySpec(BigInteger.ONE.setBit(2047), BigInteger.valueOf(65537));
      signature =
          new Signature(
              Certificates.unsigned("localhost", KeyFactory.getInstance("RSA").generatePublic(key))
                  .getEncoded());
    }
    return signature;
  }
}
