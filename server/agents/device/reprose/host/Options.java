package reprose.host;

import java.io.File;
import java.util.List;

/** What reprose tells this JVM when it starts it. */
public final class Options {
  public static final int API = Integer.getInteger("reprose.api");
  public static final String IMAGE = System.getProperty("reprose.image");
  public static final String APK = System.getProperty("reprose.apk");
  public static final String PACKAGE = System.getProperty("reprose.package");
  public static final int MIN_SDK = Integer.getInteger("reprose.minSdk");
  public static final int TARGET_SDK = Integer.getInteger("reprose.targetSdk");
  public static final String SCRATCH = System.getProperty("reprose.scratch");
  public static final String NATIVE_ASSETS = System.getProperty("reprose.nativeAssets");

  /** "offline", "allowed", or a file of canned replies. */
  static final String NETWORK = System.getProperty("reprose.network");

  /** Files for a {@link ClassStore} each. */
  static final String APP_CLASSES = System.getProperty("reprose.appClasses");

  static final String FRAMEWORK_CLASSES = System.getProperty("reprose.frameworkClasses");

  /** The host's files and folders that this JVM needs to read. */
  static final List<String> READABLE =
      List.of(System.getProperty("reprose.readable").split(File.pathSeparator));

  /** Robolectric can draw from this level on. */
  public static final boolean DRAWS = API >= 26;

  private Options() {}
}
