package reprose.host;

import java.io.IOException;
import java.net.URL;
import java.util.Enumeration;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * The classes of one process of the app. A new loader resets every static field, and the app sees
 * the platform and its APK, never the libraries that Robolectric uses.
 */
public final class AppLoader extends ClassLoader {
  private static final String NAME = "apk";

  /** Where an APK brings its own copy of a class, a phone uses the platform's. */
  private static final Pattern PLATFORM_FIRST =
      Pattern.compile(
          "(javax?|dalvik|libcore|android(?!/support/|/arch/)|com/android/internal"
              + "|org/(json|xml|xmlpull|w3c))/.*");

  /** The images lack Apache's client, which a phone has. Converted code calls our classes. */
  private static final Pattern SUPPLIED =
      Pattern.compile("(org/apache/(http|commons/logging)|reprose/(boot|system))/.*");

  private static final Pattern SINCE_24 =
      Pattern.compile("java/util/(function/|stream/|Optional).*");
  private static final Pattern SINCE_26 = Pattern.compile("java/(time/|nio/file/|util/Base64).*");

  static {
    registerAsParallelCapable();
  }

  public AppLoader(ClassLoader framework) {
    super(NAME, framework);
  }

  public static boolean isApps(Class<?> type) {
    return type.getClassLoader() instanceof AppLoader;
  }

  public static boolean isApps(StackTraceElement frame) {
    return NAME.equals(frame.getClassLoaderName());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> known = findLoadedClass(name);
      if (known != null) return known;
      String path = name.replace('.', '/');
      boolean inApk = AppClasses.names().contains(path);
      if ((!inApk || PLATFORM_FIRST.matcher(path).matches()) && isOnPhone(path)) {
        return getParent().loadClass(name);
      }
      if (!inApk && !isWantedOnlyForASignature()) throw new ClassNotFoundException(name);
      byte[] bytes = inApk ? convert(path) : emptyClass(path);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  @Override
  public URL getResource(String name) {
    return AppClasses.resources().findResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return AppClasses.resources().findResources(name);
  }

  private static byte[] convert(String path) {
    Preloader.noteLoadingOfApp(path);
    try {
      return AppClasses.classFile(path);
    } catch (RuntimeException unreadable) {
      throw new ClassFormatError("cannot convert " + path + ": " + unreadable);
    }
  }

  private static boolean isOnPhone(String path) {
    if (Options.API < 24 && SINCE_24.matcher(path).matches()) return false;
    if (Options.API < 26 && SINCE_26.matcher(path).matches()) return false;
    return AppClasses.isOnPlatform(path) || SUPPLIED.matcher(path).matches();
  }

  /** To look up one member, the JVM loads the types of them all. Android does not. */
  static boolean isWantedOnlyForASignature() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.isNativeMethod()) return frame.getMethodName().startsWith("getDeclared");
    }
    return false;
  }

  static byte[] emptyClass(String path) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, path, null, "java/lang/Object", null);
    return writer.toByteArray();
  }
}
