package reprose.system;

import java.util.Arrays;
import reprose.boot.Redirect;
import reprose.host.AppClasses;
import reprose.host.AppLoader;

/**
 * No native library loads. An app that is ready for that hears of it at once; any other gets as far
 * as its first call of a native method.
 */
public final class NativeLibraries {
  private static final int CALLERS_ASKED = 3;

  private NativeLibraries() {}

  @Redirect(System.class)
  public static void loadLibrary(String name) {
    load("lib" + name + ".so");
  }

  @Redirect(System.class)
  public static void load(String path) {
    if (!AppClasses.hasNativeLibrary(path.substring(path.lastIndexOf('/') + 1)) || isExpected())
      throw new UnsatisfiedLinkError(path);
  }

  @Redirect(Runtime.class)
  public static void loadLibrary(Runtime runtime, String name) {
    loadLibrary(name);
  }

  @Redirect(Runtime.class)
  public static void load(Runtime runtime, String path) {
    load(path);
  }

  private static boolean isExpected() {
    return Arrays.stream(new Throwable().getStackTrace())
        .filter(AppLoader::isApps)
        .limit(CALLERS_ASKED)
        .anyMatch(
            frame ->
                AppClasses.code()
                    .catchesErrors(frame.getClassName().replace('.', '/'), frame.getMethodName()));
  }
}
