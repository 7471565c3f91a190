package reprose.system;

import android.os.NetworkOnMainThreadException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import reprose.boot.AppThreads;
import reprose.boot.Call;
import reprose.boot.Dice;
import reprose.boot.FileJail;
import reprose.boot.Hook;
import reprose.boot.Offline;
import reprose.boot.Redirect;
import reprose.host.AppClasses;
import reprose.host.AppLoader;
import reprose.host.Failures;
import reprose.host.Options;

/** Where the app must meet Android's Java runtime rather than the JDK's. */
public final class JavaRuntime {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "ANDROID_ROOT",
          "/system",
          "ANDROID_DATA",
          "/data",
          "EXTERNAL_STORAGE",
          "/sdcard",
          "PATH",
          "/system/bin");

  private static final Map<String, String> properties = new ConcurrentHashMap<>();
  private static final Random dice = new Random();
  private static volatile Thread.UncaughtExceptionHandler appsHandler;
  private static volatile boolean networkAllowedOnMain;

  private JavaRuntime() {}

  static void prepare() {
    properties.clear();
    properties.putAll(
        Map.of(
            "java.vm.name",
            "Dalvik",
            // Even on Android 4.4, or the multidex library would try to install what is there.
            "java.vm.version",
            "2.1.0",
            "java.runtime.name",
            "Android Runtime",
            "java.vendor",
            "The Android Project",
            "java.vm.vendor",
            "The Android Project",
            "java.version",
            "0",
            "java.specification.version",
            "0.9",
            "java.io.tmpdir",
            FileJail.dataFolder() + "/cache",
            "os.name",
            "Linux",
            "http.agent",
            "Dalvik/2.1.0 (Linux; U; Android)"));
    properties.putAll(
        Map.of(
            "file.separator",
            "/",
            "path.separator",
            ":",
            "line.separator",
            "\n",
            "file.encoding",
            "UTF-8",
            "user.dir",
            "/",
            "user.home",
            "",
            "user.name",
            "root",
            "os.arch",
            "x86_64",
            "os.version",
            "4.4",
            "java.home",
            "/system"));
    dice.setSeed(0);
    Dice.rewind();
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    appsHandler = Failures::crashed;
    networkAllowedOnMain = Options.TARGET_SDK < 11;
    Offline.checkUseWith(JavaRuntime::checkNetworkUse);
  }

  private static void checkNetworkUse() {
    if (AppThreads.onMain() && !networkAllowedOnMain) {
      throw Failures.asAndroid(new NetworkOnMainThreadException());
    }
  }

  /** An app's own policy seldom keeps the death penalty for the network, and none is enforced. */
  @Hook("android.os.StrictMode#setThreadPolicy")
  public static Object setThreadPolicy(Call call) {
    // The framework sets policies too, only to restore them.
    if (AppThreads.onMain() && AppLoader.isApps(new Throwable().getStackTrace()[2]))
      networkAllowedOnMain = true;
    return null;
  }

  @Hook("android.os.StrictMode#setVmPolicy")
  public static Object setVmPolicy(Call call) {
    return null;
  }

  @Hook("android.os.Process#killProcess")
  public static void killProcess(Call call) {
    if (call.<Integer>arg(0) == android.os.Process.myPid()) Failures.exit();
  }

  /** Some libraries find the app's classes by listing its dex files. */
  @Hook("dalvik.system.DexFile#getClassNameList")
  public static Object classNames(Call call) {
    return AppClasses.names().stream().map(name -> name.replace('/', '.')).toArray(String[]::new);
  }

  /** A crash reporter would swallow the crash, or report it and exit. */
  @Redirect(Thread.class)
  public static void setDefaultUncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
    appsHandler = handler;
  }

  @Redirect(Thread.class)
  public static Thread.UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
    return appsHandler;
  }

  @Redirect(Thread.class)
  public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
    Map<Thread, StackTraceElement[]> stacks = new HashMap<>();
    for (Thread thread : AppThreads.others()) stacks.put(thread, thread.getStackTrace());
    stacks.put(AppThreads.main(), AppThreads.main().getStackTrace());
    return stacks;
  }

  @Redirect(ClassLoader.class)
  public static ClassLoader getSystemClassLoader() {
    return AppProcess.loader();
  }

  @Redirect(System.class)
  public static void exit(int status) {
    Failures.exit();
  }

  @Redirect(Runtime.class)
  public static void exit(Runtime runtime, int status) {
    Failures.exit();
  }

  @Redirect(Runtime.class)
  public static void halt(Runtime runtime, int status) {
    Failures.exit();
  }

  @Redirect(Runtime.class)
  public static void addShutdownHook(Runtime runtime, Thread hook) {}

  @Redirect(System.class)
  public static void gc() {}

  @Redirect(Runtime.class)
  public static void gc(Runtime runtime) {}

  @Redirect(System.class)
  public static String getenv(String name) {
    return ENVIRONMENT.get(name);
  }

  @Redirect(System.class)
  public static Map<String, String> getenv() {
    return ENVIRONMENT;
  }

  @Redirect(System.class)
  public static String getProperty(String name) {
    return switch (name) {
      case "user.language" -> Locale.getDefault().getLanguage();
      case "user.region" -> Locale.getDefault().getCountry();
      default -> properties.get(name);
    };
  }

  @Redirect(System.class)
  public static String getProperty(String name, String otherwise) {
    String value = getProperty(name);
    return value == null ? otherwise : value;
  }

  @Redirect(System.class)
  public static String setProperty(String name, String value) {
    return properties.put(name, value);
  }

  @Redirect(Math.class)
  public static double random() {
    return dice.nextDouble();
  }

  @Redirect(Collections.class)
  public static void shuffle(List<?> list) {
    Collections.shuffle(list, dice);
  }

  @Redirect(UUID.class)
  public static UUID randomUUID() {
    // Ids outlive the process, so one that starts later must not repeat them.
    long version4 = (dice.nextLong() + Task.processCount()) & ~0xf000L | 0x4000L;
    return new UUID(version4, dice.nextLong() >>> 2 | Long.MIN_VALUE);
  }

  @Redirect(Pattern.class)
  public static Pattern compile(String regex) {
    return compile(regex, 0);
  }

  /** Android's regular expressions are ICU's, which allow comments. */
  @Redirect(Pattern.class)
  public static Pattern compile(String regex, int flags) {
    return Pattern.compile(
        regex.contains("(?#") ? regex.replaceAll("\\(\\?#[^)]*\\)", "") : regex, flags);
  }

  /** Robolectric adds a public field to every framework class. */
  @Redirect(Class.class)
  public static Field[] getFields(Class<?> type) {
    return withoutRobolectrics(type.getFields());
  }

  @Redirect(Class.class)
  public static Field[] getDeclaredFields(Class<?> type) {
    return withoutRobolectrics(type.getDeclaredFields());
  }

  /** The JVM's order changes from run to run. */
  @Redirect(Class.class)
  public static Method[] getDeclaredMethods(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> !method.getName().startsWith("$$robo"))
        .sorted(Comparator.comparing(Method::getName))
        .toArray(Method[]::new);
  }

  private static Field[] withoutRobolectrics(Field[] fields) {
    return Arrays.stream(fields)
        .filter(field -> !field.getName().equals("__robo_data__"))
        .toArray(Field[]::new);
  }

  /** Robolectric finds its own files by this, which would ask the app's class loader. */
  @Hook("com.google.common.io.Resources#getResource")
  public static Object resource(Call call) {
    URL found =
        call.args.length == 1 ? JavaRuntime.class.getClassLoader().getResource(call.arg(0)) : null;
    return found == null ? Call.PROCEED : found;
  }
}
