package reprose.ui;

import android.graphics.Rect;
import android.view.InputDevice;
import android.view.MotionEvent;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import java.util.List;
import reprose.system.ActivityRecord;
import reprose.system.MainLoop;
import reprose.system.Task;

/** Hands touch events to the window in which their gesture began. */
public final class Touchscreen {
  private static View touched;

  private Touchscreen() {}

  /** The event's places are on the screen. */
  public static void inject(MotionEvent event) {
    MainLoop.guard(() -> dispatch(event));
  }

  private static void dispatch(MotionEvent event) {
    int action = event.getActionMasked();
    int x = (int) event.getX();
    int y = (int) event.getY();
    ActivityRecord top = Task.front();
    if (action == MotionEvent.ACTION_DOWN) {
      List<View> showing = Windows.showing();
      touched = Windows.at(showing, x, y);
      for (View above : showing.subList(showing.indexOf(touched) + 1, showing.size())) {
        if (Windows.has(above, LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH))
          send(above, event, MotionEvent.ACTION_OUTSIDE);
      }
    }
    if (touched != null) {
      send(touched, event, event.getAction());
    } else if (action == MotionEvent.ACTION_UP && top != null && top.other != null) {
      top.other.tap(top, x, y);
    }
    if (action == MotionEvent.ACTION_UP || action == MotionEvent.ACTION_CANCEL) touched = null;
  }

  private static void send(View root, MotionEvent event, int action) {
    if (!root.isAttachedToWindow()) return;
    Rect frame = Windows.frame(root);
    MotionEvent local = MotionEvent.obtain(event);
    local.setAction(action);
    local.setSource(InputDevice.SOURCE_TOUCHSCREEN);
    local.offsetLocation(-frame.left, -frame.top);
    root.dispatchTouchEvent(local);
    local.recycle();
  }
}
