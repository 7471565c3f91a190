package reprose.system;

import android.app.ActivityThread;
import android.app.Application;
import android.app.Instrumentation;
import android.content.ContentProvider;
import android.content.Context;
import android.content.pm.PackageParser;
import android.content.pm.ProviderInfo;
import java.util.Comparator;
import java.util.Map;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowApplication;
import org.robolectric.shadows.ShadowContentResolver;
import org.robolectric.shadows.ShadowContextImpl;
import reprose.boot.AppThreads;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.AppLoader;
import reprose.host.Failures;
import reprose.host.Options;
import reprose.ui.Toasts;
import reprose.ui.Windows;

/** The app's process: its classes, its Application and its providers. */
@SuppressWarnings("deprecation")
public final class AppProcess {
  private static PackageParser.Package manifest;
  private static String applicationClass;
  private static volatile ClassLoader loader;
  private static volatile boolean started;

  private AppProcess() {}

  /** Readies the system around a process that has not started yet. */
  static void prepare() {
    AppThreads.beginProcess();
    Failures.clear();
    Thread.currentThread().setName("main");
    Thread.setDefaultUncaughtExceptionHandler(Failures::crashed);
    MainLoop.prepare();
    JavaRuntime.prepare();
    Hardware.prepare();
    Cameras.prepare();
    if (Options.API >= 21) Connectivity.prepare();
    Windows.prepare();
    Toasts.take();
    Services.prepare();
    Alarms.prepare();
    Phone.prepare();
  }

  /** Starts the process unless it runs. */
  public static void start() {
    if (started) return;
    started = true;
    loadClasses();
    Thread.currentThread().setContextClassLoader(loader);
    SystemProviders.register();
    // Robolectric has made a plain Application, whose place the app's own takes.
    Context base = application().getBaseContext();
    Application app = applicationClass == null ? new Application() : create(applicationClass);
    Reflect.set(base, "mOuterContext", app);
    Reflect.set(thread(), "mInitialApplication", app);
    RuntimeEnvironment.application = app;
    Reflect.call(app, "attach", base);
    manifest.providers.stream()
        .map(provider -> provider.info)
        .filter(info -> info.enabled && !String.valueOf(info.processName).contains(":"))
        .sorted(Comparator.comparingInt(info -> -info.initOrder))
        .forEach(AppProcess::installProvider);
    during(
        "create application " + app.getClass().getName(),
        () -> instrumentation().callApplicationOnCreate(app));
  }

  /** Makes the app's classes available, without running any. */
  public static void loadClasses() {
    if (loader == null) loader = new AppLoader(AppProcess.class.getClassLoader());
  }

  /** Ends the process as the system does, with no word to the app. */
  static void kill() {
    Failures.exit();
  }

  /** The same, under a test that goes on running, and so without Robolectric's reset. */
  public static void killBeneathTest() {
    Windows.removeAll();
    end();
    MainLoop.dropMessages();
    Services.prepare();
    Task.processDied();
    Shadow.<ShadowApplication>extract(application()).clearRegisteredReceivers();
    ShadowContextImpl.reset();
    Reflect.<Map<?, ?>>get(thread(), "mActivities").clear();
  }

  static void end() {
    AppThreads.releaseMain();
    Background.endAll();
    SystemTables.close();
    // Robolectric finds its plugins through this.
    Thread.currentThread().setContextClassLoader(AppProcess.class.getClassLoader());
    loader = null;
    started = false;
    Leftovers.clear();
  }

  public static Application application() {
    return RuntimeEnvironment.getApplication();
  }

  public static Instrumentation instrumentation() {
    return thread().getInstrumentation();
  }

  static ActivityThread thread() {
    return (ActivityThread) RuntimeEnvironment.getActivityThread();
  }

  static PackageParser.Package manifest() {
    return manifest;
  }

  public static ClassLoader loader() {
    ClassLoader current = loader;
    return current == null ? AppProcess.class.getClassLoader() : current;
  }

  @SuppressWarnings("unchecked")
  static <T> T create(String className) {
    try {
      return (T) loader.loadClass(className).getConstructor().newInstance();
    } catch (ReflectiveOperationException failed) {
      throw Reflect.rethrow(failed);
    }
  }

  /** Wraps an exception as ActivityThread does, since reports quote the wrapper. */
  static void during(String step, Runnable work) {
    try {
      work.run();
    } catch (Exception thrown) {
      throw new RuntimeException("Unable to " + step + ": " + thrown, thrown);
    }
  }

  private static void installProvider(ProviderInfo info) {
    ContentProvider provider = create(info.name);
    during("get provider " + info.name, () -> provider.attachInfo(application(), info));
    for (String authority : info.authority.split(";")) {
      ShadowContentResolver.registerProviderInternal(authority, provider);
    }
  }

  /** A provider of another process starts when it is first asked for. */
  @Hook("org.robolectric.shadows.ShadowContentResolver#createAndInitialize")
  public static Object startProvider(Call call) {
    ProviderInfo info = call.first(ProviderInfo.class);
    ContentProvider provider = create(info.name);
    provider.attachInfo(application(), info);
    return provider;
  }

  @Hook(value = "org.robolectric.shadows.ShadowPackageParser#callParsePackage", after = true)
  public static void keepManifest(Call call) {
    manifest = (PackageParser.Package) call.result;
    applicationClass = manifest.applicationInfo.className;
    manifest.applicationInfo.nativeLibraryDir = "/data/app/" + Options.PACKAGE + "/lib";
  }

  @Hook({
    "android.app.LoadedApk#getClassLoader,getSplitClassLoader",
    "android.app.ContextImpl#getClassLoader"
  })
  public static Object classLoader(Call call) {
    return loader == null ? Call.PROCEED : loader;
  }

  /** ActivityThread may make a second LoadedApk, which must not make a second Application. */
  @Hook("android.app.LoadedApk#makeApplication,makeApplicationInner,getApplication")
  public static Object theApplication(Call call) {
    return loader == null ? Call.PROCEED : RuntimeEnvironment.application;
  }

  /** It calls onTerminate, which no phone does. */
  @Hook("org.robolectric.android.internal.AndroidTestEnvironment#tearDownApplication")
  public static Object skipTearDown(Call call) {
    return null;
  }
}
