package reprose.system;

import android.net.ConnectivityManager;
import android.net.ConnectivityManager.NetworkCallback;
import android.net.Network;
import android.net.NetworkCapabilities;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.robolectric.shadows.ShadowNetwork;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Options;

/** Tells the app's network callbacks of the one network, which airplane mode takes away. */
public final class Connectivity {
  private static final Set<NetworkCallback> callbacks = new CopyOnWriteArraySet<>();

  private Connectivity() {}

  static void prepare() {
    callbacks.clear();
  }

  static void changed() {
    callbacks.forEach(Connectivity::tell);
  }

  @Hook(
      "android.net.ConnectivityManager#registerNetworkCallback,registerDefaultNetworkCallback,requestNetwork")
  public static void register(Call call) {
    NetworkCallback callback = call.first(NetworkCallback.class);
    if (callback != null && callbacks.add(callback) && !Phone.isInAirplaneMode()) tell(callback);
  }

  @Hook("android.net.ConnectivityManager#unregisterNetworkCallback")
  public static void unregister(Call call) {
    callbacks.remove(call.args[0]);
  }

  @Hook(value = "android.net.ConnectivityManager#getNetworkCapabilities", after = true)
  public static void reachInternet(Call call) {
    if (!(call.result instanceof NetworkCapabilities capabilities)) return;
    long bits = Reflect.get(capabilities, "mNetworkCapabilities");
    for (int capability :
        List.of(
            NetworkCapabilities.NET_CAPABILITY_INTERNET,
            NetworkCapabilities.NET_CAPABILITY_VALIDATED,
            NetworkCapabilities.NET_CAPABILITY_NOT_ROAMING,
            NetworkCapabilities.NET_CAPABILITY_NOT_SUSPENDED)) {
      bits |= 1L << capability;
    }
    Reflect.set(capabilities, "mNetworkCapabilities", bits);
  }

  @SuppressWarnings("deprecation")
  private static void tell(NetworkCallback callback) {
    Network network = ShadowNetwork.newInstance(ConnectivityManager.TYPE_MOBILE);
    MainLoop.post(
        () -> {
          if (!callbacks.contains(callback)) return;
          if (Phone.isInAirplaneMode()) {
            callback.onLost(network);
            return;
          }
          callback.onAvailable(network);
          if (Options.API < 26) return;
          ConnectivityManager manager =
              AppProcess.application().getSystemService(ConnectivityManager.class);
          callback.onCapabilitiesChanged(network, manager.getNetworkCapabilities(network));
        });
  }
}
