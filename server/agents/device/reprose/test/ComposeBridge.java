package reprose.test;

import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Watchdog;
import reprose.system.MainLoop;

/**
 * Compose's test library calls the app directly. The app is watched for hangs meanwhile, and
 * settles when the library next waits for it.
 */
public final class ComposeBridge {
  private static final String TOUCHES = "androidx.compose.ui.test.AndroidInputDispatcher#flush";

  private ComposeBridge() {}

  @Hook(TOUCHES)
  public static void beforeTouches(Call call) {
    Watchdog.enter();
  }

  @Hook(value = TOUCHES, after = true)
  public static void afterTouches(Call call) {
    Watchdog.leave();
    MainLoop.noteChange();
  }

  @Hook(
      value =
          "androidx.compose.ui.test.TextActionsKt#performTextReplacement,performTextInput,performImeAction",
      after = true)
  public static void afterTyping(Call call) {
    MainLoop.noteChange();
  }
}
