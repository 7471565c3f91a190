package reprose.system;

import android.app.ActivityManager;
import android.app.Service;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.ServiceConnection;
import android.content.pm.ResolveInfo;
import android.os.Binder;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Options;

/** Runs the app's services, where Robolectric only records the requests. */
public final class Services {
  /** The requests change this at once, on any thread. The service follows on the main one. */
  private static final class Running {
    final ComponentName name;
    Service service;
    Intent boundWith;
    IBinder binder;
    boolean started;
    int lastStart;

    Running(ComponentName name) {
      this.name = name;
    }
  }

  /** {@code target} is null for a service of another app, which is not installed. */
  private record Binding(ComponentName target, Intent intent, boolean creates) {}

  private static final Map<ComponentName, Running> running = new LinkedHashMap<>();
  private static final Map<ServiceConnection, Binding> bindings = new IdentityHashMap<>();

  private Services() {}

  static synchronized void prepare() {
    running.clear();
    bindings.clear();
    if (Options.API >= 21) Jobs.prepare();
  }

  @Hook("android.app.ContextImpl#startService,startForegroundService")
  public static synchronized Object start(Call call) {
    ComponentName name = resolve(call.arg(0));
    if (name == null) return null;
    Parcelled<Intent> intent = Parcelled.of(call.<Intent>arg(0));
    Running record = ensure(name);
    record.started = true;
    int id = ++record.lastStart;
    MainLoop.post(
        () ->
            AppProcess.during(
                "start service " + name,
                () -> record.service.onStartCommand(intent.read(), 0, id)));
    return name;
  }

  @Hook("android.app.ContextImpl#stopService")
  public static Object stop(Call call) {
    return stopSelf(resolve(call.arg(0)), -1);
  }

  static synchronized boolean stopSelf(ComponentName name, int startId) {
    Running record = running.get(name);
    if (record == null || startId >= 0 && startId != record.lastStart) return false;
    record.started = false;
    destroyIfUnused(record);
    return true;
  }

  @Hook("android.app.ContextImpl#bindService")
  public static synchronized Object bind(Call call) {
    ServiceConnection connection = call.first(ServiceConnection.class);
    if (connection == null)
      throw Failures.asAndroid(new IllegalArgumentException("connection is null"));
    Integer flags = call.first(Integer.class);
    boolean creates = flags == null || (flags & Context.BIND_AUTO_CREATE) != 0;
    Binding binding = new Binding(resolve(call.arg(0)), new Intent(call.<Intent>arg(0)), creates);
    Binding before = bindings.put(connection, binding);
    if (binding.target == null) return false;
    if (before != null && binding.target.equals(before.target)) return true;
    if (running.containsKey(binding.target)) connect(running.get(binding.target), connection);
    else if (creates) ensure(binding.target);
    return true;
  }

  @Hook("android.app.ContextImpl#unbindService")
  public static synchronized Object unbind(Call call) {
    Binding binding = bindings.remove(call.<ServiceConnection>arg(0));
    if (binding == null) {
      throw Failures.asAndroid(
          new IllegalArgumentException("Service not registered: " + call.args[0]));
    }
    Running record = running.get(binding.target);
    if (record == null) return null;
    if (connections(record.name).isEmpty()) {
      MainLoop.post(() -> record.service.onUnbind(binding.intent));
    }
    destroyIfUnused(record);
    return null;
  }

  @Hook("android.app.ActivityManager#getRunningServices")
  public static synchronized Object list(Call call) {
    List<ActivityManager.RunningServiceInfo> list = new ArrayList<>();
    for (Running record : running.values()) {
      ActivityManager.RunningServiceInfo info = new ActivityManager.RunningServiceInfo();
      info.service = record.name;
      info.process = Options.PACKAGE;
      info.started = record.started;
      list.add(info);
    }
    return list;
  }

  private static ComponentName resolve(Intent intent) {
    if (Options.API >= 21
        && Options.TARGET_SDK >= 21
        && intent.getComponent() == null
        && intent.getPackage() == null) {
      throw Failures.asAndroid(
          new IllegalArgumentException("Service Intent must be explicit: " + intent));
    }
    ResolveInfo found = AppProcess.application().getPackageManager().resolveService(intent, 0);
    return found == null
        ? null
        : new ComponentName(found.serviceInfo.packageName, found.serviceInfo.name);
  }

  private static Running ensure(ComponentName name) {
    if (running.containsKey(name)) return running.get(name);
    Running record = new Running(name);
    running.put(name, record);
    MainLoop.post(
        () -> AppProcess.during("create service " + name.getClassName(), () -> create(record)));
    for (ServiceConnection connection : connections(name)) connect(record, connection);
    return record;
  }

  private static void create(Running record) {
    String className = record.name.getClassName();
    record.service = AppProcess.create(className);
    Context context = newBaseContext();
    Reflect.set(context, "mOuterContext", record.service);
    Object system = ActivityService.activityManager(null);
    Reflect.call(
        record.service,
        "attach",
        context,
        AppProcess.thread(),
        className,
        new Binder(),
        AppProcess.application(),
        system);
    record.service.onCreate();
  }

  private static Context newBaseContext() {
    Context apps = AppProcess.application().getBaseContext();
    return Options.API < 21
        ? Reflect.call(apps, "createPackageContext", Options.PACKAGE, Context.CONTEXT_INCLUDE_CODE)
        : Reflect.call(
            apps.getClass(),
            "createAppContext",
            AppProcess.thread(),
            Reflect.get(apps, "mPackageInfo"));
  }

  private static void connect(Running record, ServiceConnection connection) {
    Intent intent = bindings.get(connection).intent;
    MainLoop.post(
        () -> {
          if (record.boundWith == null || !record.boundWith.filterEquals(intent)) {
            record.boundWith = intent;
            AppProcess.during(
                "bind to service " + record.name,
                () -> record.binder = record.service.onBind(intent));
          }
          if (record.binder != null && isBound(connection))
            connection.onServiceConnected(record.name, record.binder);
        });
  }

  private static synchronized boolean isBound(ServiceConnection connection) {
    return bindings.containsKey(connection);
  }

  private static List<ServiceConnection> connections(ComponentName name) {
    return bindings.keySet().stream()
        .filter(each -> name.equals(bindings.get(each).target))
        .toList();
  }

  private static void destroyIfUnused(Running record) {
    List<ServiceConnection> left = connections(record.name);
    if (record.started || left.stream().anyMatch(each -> bindings.get(each).creates)) return;
    running.remove(record.name);
    Notifications.setForeground(record.name, 0, null);
    for (ServiceConnection connection : left)
      MainLoop.post(() -> connection.onServiceDisconnected(record.name));
    MainLoop.post(
        () -> AppProcess.during("stop service " + record.name, () -> record.service.onDestroy()));
  }
}
