package reprose.host;

import java.util.regex.Pattern;

/** Tells the crashes that this device causes from those that the app would have on a phone. */
final class Blame {
  private static final Pattern OURS =
      Pattern.compile(
          "(reprose\\.(?!boot\\.DexArrays|system\\.JavaLibrary)|org\\.robolectric\\.).*");
  private static final Pattern LIBRARY =
      Pattern.compile("(java|jdk|sun|com\\.sun|com\\.google\\.common)\\..*");

  /** Framework classes that fail on a null when the system's side of them is missing. */
  private static final Pattern SERVICE_CLIENT =
      Pattern.compile(
          "android\\.(hardware|media|net\\.wifi|opengl|webkit|print|nfc|speech|telephony)\\..*"
              + "|android\\.(?!app\\.(Fragment|Loader)|preference\\.).*Manager(Global|Impl)?");

  private static final String GRAPHICS =
      "(android\\.(opengl|renderscript)|com\\.google\\.android\\.gles_jni)\\..*";

  private Blame() {}

  /** What the device lacks or did wrong, or null if the root cause is the app's. */
  static String deviceFault(Throwable cause) {
    String message = String.valueOf(cause.getMessage());
    // Loaders of libraries have exceptions of their own, or quote the one that they caught.
    boolean isNative =
        cause instanceof UnsatisfiedLinkError && !isFrameworks(cause)
            || cause.getClass().getName().endsWith("MissingLibraryException")
            || message.contains("UnsatisfiedLinkError");
    if (isNative)
      return "the app needs a native library, which the embedded device cannot run: " + message;
    String lacked = Lacks.behind(cause);
    if (lacked == null && thrower(cause).matches(GRAPHICS)) lacked = "OpenGL or RenderScript";
    if (lacked != null) return "the app needs " + lacked + ", which the embedded device lacks";
    boolean ours =
        cause instanceof VerifyError
            || cause instanceof UnsatisfiedLinkError
            || cause instanceof ClassFormatError
            || cause instanceof IllegalAccessError
            || cause instanceof InternalError
            || cause.getClass() == IncompatibleClassChangeError.class
            // The JDK may be older than the Java of the newest Android.
            || cause instanceof NoSuchMethodError
                && Options.API >= 35
                && message.matches("'\\S+ java\\..*")
            || cause.getClass().getName().startsWith("org.robolectric.")
            || isSlip(cause) && OURS.matcher(thrower(cause)).matches()
            || cause instanceof NullPointerException
                && SERVICE_CLIENT.matcher(thrower(cause)).matches();
    return ours ? describe(cause) : null;
  }

  static String describe(Throwable cause) {
    return "the embedded device failed in " + thrower(cause) + ": " + cause;
  }

  private static boolean isFrameworks(Throwable cause) {
    StackTraceElement[] stack = cause.getStackTrace();
    return stack.length > 0 && stack[0].isNativeMethod() && !AppLoader.isApps(stack[0]);
  }

  /** Shadows also throw on purpose, as Android would, but not these. */
  private static boolean isSlip(Throwable cause) {
    return cause instanceof NullPointerException
        || cause instanceof ClassCastException
        || cause instanceof IndexOutOfBoundsException
        || cause.getClass() == RuntimeException.class
        || cause instanceof UnsupportedOperationException
        || cause instanceof ReflectiveOperationException
            && !(cause instanceof ClassNotFoundException)
        || cause instanceof ClassNotFoundException && thrower(cause).startsWith("org.robolectric.")
        || cause instanceof LinkageError
        || cause instanceof AssertionError;
  }

  private static String thrower(Throwable cause) {
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (AppLoader.isApps(frame) || !LIBRARY.matcher(frame.getClassName()).matches()) {
        return frame.getClassName();
      }
    }
    return "the JVM";
  }
}
