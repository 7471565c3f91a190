package reprose.host;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import reprose.boot.Call;
import reprose.boot.Hook;

/** Work that Robolectric does at every start, and that this device has no use for. */
public final class Shortcuts {
  private static final String PROVIDER = "org.bouncycastle.jce.provider.BouncyCastleProvider";
  private static final String LINKER = "org.robolectric.internal.bytecode.InvokeDynamicSupport";

  private static boolean wanted;

  private Shortcuts() {}

  /** Bouncy Castle is slow to list its algorithms, and few apps ask for one. */
  @Hook(PROVIDER + "#setup")
  public static synchronized Object postpone(Call call) {
    return wanted ? Call.PROCEED : null;
  }

  @Hook(PROVIDER + "#getService")
  public static synchronized void catchUp(Call call) throws ReflectiveOperationException {
    if (wanted) return;
    wanted = true;
    Method setup = call.self().getClass().getDeclaredMethod("setup");
    setup.setAccessible(true);
    setup.invoke(call.self());
  }

  /**
   * Stacks are cleaned when they are reported, and a handler costs every call site several classes.
   */
  @Hook(LINKER + "#cleanStackTraces")
  public static Object keepStackTraces(Call call) {
    return call.args[0];
  }

  /** The shadows never change, so a call site needs no way to be linked again. */
  @Hook(LINKER + "#bindWithFallback")
  public static Object bindForGood(Call call) {
    MutableCallSite site = call.first(MutableCallSite.class);
    MethodHandle target = call.first(MethodHandle.class).asType(site.type());
    site.setTarget(target);
    return target;
  }

  /** It logs the stack of every thread. */
  @Hook("org.robolectric.android.internal.RoboMonitoringInstrumentation#onException")
  public static Object letCrash(Call call) {
    return false;
  }
}
