package reprose.test;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.regex.Pattern;
import reprose.host.AppClasses;
import reprose.host.Patcher;
import reprose.system.AppProcess;

/**
 * The classes of a test. One that brings Compose's test library shares the app's copy of Compose
 * and Kotlin, as on a phone. Any other prefers the device's, which no shrinker has been at.
 */
final class TestLoader extends URLClassLoader {
  static final String NAME = "test";

  private static final Pattern DEVICES =
      Pattern.compile("(androidx/test|org/junit|junit|org/hamcrest)/.*");

  private final boolean sharesLibraries;

  /** The test's own folder comes first, then any libraries. */
  TestLoader(URL[] path) {
    super(NAME, path, TestLoader.class.getClassLoader());
    sharesLibraries = path.length > 1;
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> known = findLoadedClass(name);
    if (known != null) return known;
    String path = name.replace('.', '/');
    boolean inApp = AppClasses.names().contains(path) && !DEVICES.matcher(path).matches();
    if (inApp && sharesLibraries) return AppProcess.loader().loadClass(name);
    URL own = findResource(path + ".class");
    if (own != null) return define(name, own);
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException absent) {
      if (inApp) return AppProcess.loader().loadClass(name);
      throw absent;
    }
  }

  private Class<?> define(String name, URL file) throws ClassNotFoundException {
    try (InputStream in = file.openStream()) {
      byte[] bytes = in.readAllBytes();
      if (name.startsWith("androidx.compose.ui.test.")
          || name.startsWith("kotlinx.coroutines.test."))
        bytes = Patcher.patchLikeTheApp(name.replace('.', '/'), bytes);
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }
}
