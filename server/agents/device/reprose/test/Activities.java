package reprose.test;

import android.app.Activity;
import android.app.Instrumentation;
import android.content.Intent;
import android.os.Bundle;
import androidx.test.internal.platform.app.ActivityInvoker;
import reprose.system.MainLoop;
import reprose.system.Task;

/** What ActivityScenario asks of the system. */
final class Activities implements ActivityInvoker {
  @Override
  public void startActivity(Intent intent, Bundle options) {
    MainLoop.guard(() -> Task.start(intent, null, null, Task.NO_RESULT));
  }

  @Override
  public void startActivity(Intent intent) {
    startActivity(intent, null);
  }

  @Override
  public void recreateActivity(Activity activity) {
    Task.recreate(activity);
  }

  @Override
  public void resumeActivity(Activity activity) {
    MainLoop.guard(Task::launch);
  }

  @Override
  public void stopActivity(Activity activity) {
    Task.home();
  }

  @Override
  public void finishActivity(Activity activity) {
    Task.finishAll();
  }

  @Override
  public void pauseActivity(Activity activity) {
    throw unsupported("moveToState(STARTED)");
  }

  @Override
  public void startActivityForResult(Intent intent, Bundle options) {
    throw unsupported("launchActivityForResult");
  }

  @Override
  public void startActivityForResult(Intent intent) {
    startActivityForResult(intent, null);
  }

  @Override
  public Instrumentation.ActivityResult getActivityResult() {
    throw unsupported("getResult");
  }

  private static RuntimeException unsupported(String method) {
    return new UnsupportedOperationException(
        "the embedded device lacks ActivityScenario." + method);
  }
}
