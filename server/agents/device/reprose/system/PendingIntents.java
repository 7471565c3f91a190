package reprose.system;

import android.app.PendingIntent;
import android.content.Intent;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowPendingIntent;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Options;

/** Sends pending intents through this system, where Robolectric would only record them. */
public final class PendingIntents {
  private PendingIntents() {}

  @Hook(
      "android.app.PendingIntent#getActivity,getActivities,getBroadcast,getService,getForegroundService")
  public static void requireMutability(Call call) {
    int either = PendingIntent.FLAG_IMMUTABLE | PendingIntent.FLAG_MUTABLE;
    if (Options.API < 31 || Options.TARGET_SDK < 31 || (call.<Integer>arg(3) & either) != 0) return;
    throw Failures.asAndroid(
        new IllegalArgumentException(
            Options.PACKAGE
                + ": Targeting S+ (version 31 and above) requires that one of FLAG_IMMUTABLE or"
                + " FLAG_MUTABLE be specified when creating a PendingIntent."));
  }

  @Hook("android.app.PendingIntent#send")
  public static Object send(Call call) throws PendingIntent.CanceledException {
    PendingIntent pending = call.self();
    ShadowPendingIntent held = Shadow.extract(pending);
    if (held.isCanceled()) throw Failures.asAndroid(new PendingIntent.CanceledException());
    boolean isMutable = (held.getFlags() & PendingIntent.FLAG_IMMUTABLE) == 0;
    sender(pending, isMutable ? call.first(Intent.class) : null).run();
    if ((held.getFlags() & PendingIntent.FLAG_ONE_SHOT) != 0) pending.cancel();
    return null;
  }

  /** It holds nothing of the process, and so outlives it. {@code more} may be null. */
  static Runnable sender(PendingIntent pending, Intent more) {
    ShadowPendingIntent held = Shadow.extract(pending);
    List<Parcelled<Intent>> intents = new ArrayList<>();
    for (Intent saved : held.getSavedIntents()) {
      Intent intent = new Intent(saved);
      if (more != null && saved == held.getSavedIntent()) intent.fillIn(more, held.getFlags());
      intents.add(Parcelled.of(intent));
    }
    boolean isActivity = held.isActivity();
    boolean isBroadcast = held.isBroadcast();
    return () -> {
      AppProcess.start();
      for (Parcelled<Intent> intent : intents) {
        if (isActivity) Task.start(intent.read(), null, null, Task.NO_RESULT);
        else if (isBroadcast) AppProcess.application().sendBroadcast(intent.read());
        else AppProcess.application().startService(intent.read());
      }
    };
  }
}
