package reprose.host;

import java.util.regex.Pattern;

/** Tells the crashes that this device causes from those that the app would have on a phone. */
final class Blame {
  private static final Pattern OURS =
      Pattern.compile("(reprose\\.(?!boot\\.DexArrays)|org\\.robolectric\\.).*");
  private static final Pattern LIBRARY =
      Pattern.compile("(java|jdk|sun|com\\.sun|com\\.google\\.common)\\..*");

  /** Framework classes that fail on a null when the system's side of them is missing. */
  private static final Pattern SERVICE_CLIENT =
      Pattern.compile(
          "android\\.(hardware|media|net\\.wifi|opengl|webkit|print|nfc|speech|telephony)\\..*"
              + "|android\\.(?!app\\.(Fragment|Loader)|preference\\.).*Manager(Global|Impl)?");

  private Blame() {}

  /** What the device lacks or did wrong, or null if the root cause is the app's. */
  static String deviceFault(Throwable cause, boolean usesCamera) {
    if (usesCamera && String.valueOf(cause.getMessage()).endsWith("must be > 0")) {
      return "the app needs frames from the camera, which the embedded device does not deliver";
    }
    if (cause instanceof UnsatisfiedLinkError
        && !String.valueOf(cause.getMessage()).contains("$$robo")) {
      return "the app needs native code, which the embedded device cannot run: "
          + cause.getMessage();
    }
    boolean ours =
        cause instanceof VerifyError
            || cause instanceof UnsatisfiedLinkError
            || cause instanceof ClassFormatError
            || cause instanceof IllegalAccessError
            || cause instanceof InternalError
            || cause.getClass().getName().startsWith("org.robolectric.")
            || isSlip(cause) && OURS.matcher(thrower(cause)).matches()
            || cause instanceof NullPointerException
                && SERVICE_CLIENT.matcher(thrower(cause)).matches();
    return ours ? describe(cause) : null;
  }

  static String describe(Throwable cause) {
    return "the embedded device failed in " + thrower(cause) + ": " + cause;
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
