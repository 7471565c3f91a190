package reprose.host;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A stack as a phone would show it: without our frames, Robolectric's, or those of reflection. */
final class PhoneFrames {
  private static final String BODY_PREFIX = "$$robo$$";
  private static final String ADDED_METHOD = "\\$\\$robo\\$(service\\$.*|.*\\$nativeBinding)";
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(reprose|org\\.robolectric|org\\.junit|androidx\\.(compose\\.ui\\.)?test|jdk\\.internal|jdk\\.proxy\\d*|sun"
              + "|com\\.sun\\.proxy|java\\.lang\\.(invoke|reflect))\\..*|.*\\$\\$(Reflector|Lambda\\$\\d).*");

  private PhoneFrames() {}

  record Frame(String name, int line) {}

  static List<Frame> of(StackTraceElement[] stack) {
    List<Frame> frames = new ArrayList<>();
    String body = null;
    for (StackTraceElement frame : stack) {
      if (frame.getClassName().startsWith("reprose.") && frame.getMethodName().equals("guard"))
        break;
      if (!AppLoader.isApps(frame) && FOREIGN.matcher(frame.getClassName()).matches()) continue;
      if (frame.getMethodName().matches(ADDED_METHOD)) continue;
      String name = frame.getClassName() + "." + methodName(frame);
      // Robolectric splits each method into a renamed body and a stub that calls it.
      if (!name.equals(body)) frames.add(new Frame(name, Math.max(0, frame.getLineNumber())));
      body = frame.getMethodName().startsWith(BODY_PREFIX) ? name : null;
    }
    return frames;
  }

  private static String methodName(StackTraceElement frame) {
    String name = frame.getMethodName();
    if (name.startsWith(BODY_PREFIX)) {
      name =
          name.substring(
              Math.min(name.length(), BODY_PREFIX.length() + frame.getClassName().length() + 1));
    }
    return switch (name) {
      case "__constructor__" -> "<init>";
      case "__staticInitializer__" -> "<clinit>";
      default -> name;
    };
  }
}
