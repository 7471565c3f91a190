package reprose.system;

import android.app.Application;
import android.content.BroadcastReceiver;
import android.content.Intent;
import android.content.pm.ResolveInfo;
import org.robolectric.shadows.ShadowBroadcastPendingResult;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Options;

/**
 * Delivers broadcasts to the manifest's receivers. Robolectric serves those that code registers.
 */
public final class Broadcasts {
  private Broadcasts() {}

  @Hook("android.app.ContextImpl#sendBroadcast,sendOrderedBroadcast,sendStickyBroadcast")
  public static void send(Call call) {
    Intent intent = call.arg(0);
    if (intent == null) throw Failures.asAndroid(new NullPointerException("the intent is null"));
    boolean implicit = intent.getComponent() == null && intent.getPackage() == null;
    if (implicit && Options.API >= 26 && Options.TARGET_SDK >= 26) return;
    for (ResolveInfo found :
        AppProcess.application().getPackageManager().queryBroadcastReceivers(intent, 0)) {
      String name = found.activityInfo.name;
      Parcelled<Intent> copy = Parcelled.of(new Intent(intent).setClassName(Options.PACKAGE, name));
      MainLoop.post(() -> AppProcess.during("start receiver " + name, () -> deliver(name, copy)));
    }
  }

  private static void deliver(String className, Parcelled<Intent> intent) {
    AppProcess.start();
    Application app = AppProcess.application();
    BroadcastReceiver receiver = AppProcess.create(className);
    receiver.setPendingResult(
        Reflect.call(ShadowBroadcastPendingResult.class, "create", 0, null, null, false));
    receiver.onReceive(
        Reflect.call(app.getBaseContext(), "getReceiverRestrictedContext"), intent.read());
  }
}
