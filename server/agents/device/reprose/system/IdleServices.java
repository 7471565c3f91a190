package reprose.system;

import android.content.pm.ParceledListSlice;
import android.os.Binder;
import android.os.IBinder;
import android.os.IInterface;
import android.os.Parcelable;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Options;

/**
 * System services that do nothing, where Robolectric has none and their clients would fail on null.
 */
public final class IdleServices {
  private IdleServices() {}

  /**
   * From Android 8 on, a null is how the framework learns that a phone lacks an optional service.
   */
  @Hook(value = "android.os.ServiceManager#getService", after = true)
  public static void supply(Call call) {
    if (call.result == null && Options.API < 26) call.result = idleBinder();
  }

  static IBinder idleBinder() {
    return new Binder() {
      @Override
      public IInterface queryLocalInterface(String descriptor) {
        Class<?> type = Reflect.type(descriptor);
        Class<?>[] types = {type};
        return (IInterface)
            Proxy.newProxyInstance(
                type.getClassLoader(),
                types,
                (proxy, method, args) -> nothing(method.getReturnType()));
      }
    };
  }

  static Object nothing(Class<?> type) {
    if (type.isArray()) return Array.newInstance(type.getComponentType(), 0);
    if (type == ParceledListSlice.class)
      return new ParceledListSlice<Parcelable>(new ArrayList<>());
    return type == List.class ? new ArrayList<>() : Reflect.zero(type);
  }

  /** The framework's calls of services are patched to go through this. */
  public static Object orNothing(Object answer, Class<?> type) {
    return answer == null ? nothing(type) : answer;
  }

  /** No widget is ever placed. The shadow of old versions leaves these to code that cannot run. */
  @Hook(
      "android.appwidget.AppWidgetManager#notifyAppWidgetViewDataChanged,partiallyUpdateAppWidget,updateAppWidget")
  public static Object updateWidget(Call call) {
    return null;
  }

  @Hook("android.app.SearchManager#getSearchablesInGlobalSearch")
  public static Object searchables(Call call) {
    return new ArrayList<>();
  }

  @Hook(
      "android.app.ApplicationPackageManager#registerPackageMonitorCallback,unregisterPackageMonitorCallback")
  public static Object watchPackages(Call call) {
    return null;
  }

  /** Detectors of leaks would otherwise parse an empty dump, in the app's own process. */
  @Hook("android.os.Debug#dumpHprofData")
  public static void dumpHeap(Call call) throws IOException {
    throw new IOException("the heap cannot be dumped");
  }

  /** They reach for the file descriptor that only Android's sockets hand out. */
  @Hook("android.net.TrafficStats#tagSocket,untagSocket,tagDatagramSocket,untagDatagramSocket")
  public static Object tagSocket(Call call) {
    return null;
  }
}
