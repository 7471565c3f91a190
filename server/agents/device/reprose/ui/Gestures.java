package reprose.ui;

import android.graphics.Point;
import android.graphics.PointF;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import android.view.MotionEvent.PointerCoords;
import android.view.MotionEvent.PointerProperties;
import reprose.system.MainLoop;

/** What fingers do, as real touch events, so that the app's own dispatch and gesture code runs. */
public final class Gestures {
  private static final long TAP_MILLIS = 50;
  private static final long HOLD_MILLIS = 750;
  private static final long REST_MILLIS = 200;
  private static final int STEPS = 10;
  private static final int SECOND_FINGER = 1 << MotionEvent.ACTION_POINTER_INDEX_SHIFT;

  private static long downTime;

  private Gestures() {}

  public static void tap(Point at) {
    stroke(at, at, TAP_MILLIS, 0, 0);
  }

  public static void longPress(Point at) {
    stroke(at, at, HOLD_MILLIS, 0, 0);
  }

  public static void doubleTap(Point at) {
    tap(at);
    MainLoop.pass(TAP_MILLIS);
    tap(at);
  }

  public static void swipe(Point from, Point to) {
    stroke(from, to, 0, 150 / STEPS, 0);
  }

  public static void scroll(Point from, Point to) {
    stroke(from, to, 0, 80 / STEPS, REST_MILLIS);
  }

  public static void drag(Point from, Point to) {
    stroke(from, to, HOLD_MILLIS, 500 / STEPS, REST_MILLIS);
  }

  public static void pinch(Point at, int fromSpan, int toSpan) {
    PointF[] fingers = around(at, fromSpan);
    send(MotionEvent.ACTION_DOWN, fingers[0]);
    send(MotionEvent.ACTION_POINTER_DOWN | SECOND_FINGER, fingers);
    for (int step = 1; step <= STEPS; step++) {
      MainLoop.pass(2 * MainLoop.FRAME_MILLIS);
      fingers = around(at, between(fromSpan, toSpan, step));
      send(MotionEvent.ACTION_MOVE, fingers);
    }
    send(MotionEvent.ACTION_POINTER_UP | SECOND_FINGER, fingers);
    send(MotionEvent.ACTION_UP, fingers[0]);
  }

  private static void stroke(
      Point from, Point to, long holdMillis, long stepMillis, long restMillis) {
    send(MotionEvent.ACTION_DOWN, new PointF(from));
    MainLoop.pass(holdMillis);
    for (int step = 1; step <= STEPS && stepMillis > 0; step++) {
      MainLoop.pass(stepMillis);
      send(
          MotionEvent.ACTION_MOVE,
          new PointF(between(from.x, to.x, step), between(from.y, to.y, step)));
    }
    if (restMillis > 0) {
      MainLoop.pass(restMillis);
      // A velocity tracker sees that the finger has stopped only from a move that goes nowhere.
      send(MotionEvent.ACTION_MOVE, new PointF(to));
    }
    send(MotionEvent.ACTION_UP, new PointF(to));
  }

  private static float between(int from, int to, int step) {
    return from + (float) (to - from) * step / STEPS;
  }

  private static PointF[] around(Point centre, float span) {
    return new PointF[] {
      new PointF(centre.x - span / 2, centre.y), new PointF(centre.x + span / 2, centre.y)
    };
  }

  private static void send(int action, PointF... fingers) {
    long now = SystemClock.uptimeMillis();
    if (action == MotionEvent.ACTION_DOWN) downTime = now;
    PointerProperties[] properties = new PointerProperties[fingers.length];
    PointerCoords[] places = new PointerCoords[fingers.length];
    for (int i = 0; i < fingers.length; i++) {
      properties[i] = new PointerProperties();
      properties[i].id = i;
      properties[i].toolType = MotionEvent.TOOL_TYPE_FINGER;
      places[i] = new PointerCoords();
      places[i].x = fingers[i].x;
      places[i].y = fingers[i].y;
      places[i].pressure = 1;
      places[i].size = 1;
    }
    MotionEvent event =
        MotionEvent.obtain(
            downTime,
            now,
            action,
            fingers.length,
            properties,
            places,
            0,
            0,
            1,
            1,
            0,
            0,
            InputDevice.SOURCE_TOUCHSCREEN,
            0);
    Touchscreen.inject(event);
    event.recycle();
  }
}
