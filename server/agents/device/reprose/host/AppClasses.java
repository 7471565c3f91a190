package reprose.host;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import reprose.dex.DexClasses;
import reprose.dex.DexCode;

/** What outlasts the app's processes: its converted classes, and what the platform has. */
public final class AppClasses {
  private static final Map<String, Boolean> onPlatform = new ConcurrentHashMap<>();
  private static final Map<String, Boolean> interfaces = new ConcurrentHashMap<>();
  private static final Map<String, String> declarers = new ConcurrentHashMap<>();
  private static Patcher patcher;
  private static DexClasses dex;
  private static ClassStore store;
  private static ZipFile image;
  private static URLClassLoader resources;

  private AppClasses() {}

  static void open(Patcher given) throws IOException {
    patcher = given;
    store = new ClassStore(Options.APP_CLASSES);
    image = new ZipFile(Options.IMAGE);
    resources = new URLClassLoader(new URL[] {new File(Options.APK).toURI().toURL()}, null);
    dex =
        new DexClasses(
            Options.APK, name -> interfaces.computeIfAbsent(name, AppClasses::isInterface));
  }

  /** Internal names, with slashes. */
  public static Set<String> names() {
    return dex.names();
  }

  /** The APK's class that gives {@code type} this method, by internal name; or else empty. */
  public static String declarer(Class<?> type, String method) {
    if (!AppLoader.isApps(type)) return "";
    return declarers.computeIfAbsent(
        type.getName() + "#" + method,
        unused -> {
          String found = dex.declarer(type.getName().replace('.', '/'), method);
          return found == null ? "" : found;
        });
  }

  /** Whether the APK has this class, by internal name, with such a method. */
  public static boolean declares(String name, String method) {
    return dex.declarer(name, method) != null;
  }

  public static DexCode code() {
    return new DexCode(dex);
  }

  public static boolean hasNativeLibrary(String file) {
    return Stream.of("arm64-v8a", "armeabi-v7a", "armeabi", "x86", "x86_64")
        .anyMatch(abi -> resources.findResource("lib/" + abi + "/" + file) != null);
  }

  static URLClassLoader resources() {
    return resources;
  }

  static byte[] classFile(String name) {
    return store.get(name, () -> dex.translate(name, patcher::redirectAppCalls));
  }

  public static boolean isOnPlatform(String name) {
    return onPlatform.computeIfAbsent(
        name + ".class",
        file ->
            image.getEntry(file) != null
                || ClassLoader.getPlatformClassLoader().getResource(file) != null);
  }

  private static boolean isInterface(String name) {
    ZipEntry entry = image.getEntry(name + ".class");
    try (InputStream in =
        entry == null
            ? ClassLoader.getSystemResourceAsStream(name + ".class")
            : image.getInputStream(entry)) {
      return in != null && (new ClassReader(in).getAccess() & Opcodes.ACC_INTERFACE) != 0;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
