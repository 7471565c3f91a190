package reprose.phone;

import android.app.UiAutomation;
import android.graphics.Rect;
import android.os.Build;
import android.os.Bundle;
import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import android.view.ViewConfiguration;
import android.view.accessibility.AccessibilityNodeInfo;
import org.json.JSONException;
import org.json.JSONObject;

/** Performs reprose's {@code Input}. What it declines is done with a shell command. */
final class Fingers {
  private static final int FRAME_MILLIS = 16;

  private final UiAutomation automation;
  private long downTime;
  private boolean wasRefused;

  Fingers(UiAutomation automation) {
    this.automation = automation;
  }

  boolean perform(JSONObject input) throws JSONException {
    long hold = ViewConfiguration.getLongPressTimeout() * 3L / 2;
    float[] at = place(input, "at");
    float[] from = place(input, "from");
    float[] to = place(input, "to");
    switch (input.getString("input")) {
      case "tap":
        return stroke(at, at, 40, 0, 0);
      case "long-press":
        return stroke(at, at, hold, 0, 0);
      case "double-tap":
        stroke(at, at, 20, 0, 0);
        SystemClock.sleep(60);
        return stroke(at, at, 20, 0, 0);
      case "swipe":
        return stroke(from, to, 0, 8, 0);
      case "scroll":
        return stroke(from, to, 0, 16, 10);
      case "drag":
        return stroke(from, to, hold, 30, 10);
      case "pinch":
        return pinch(at, input.getInt("from_span"), input.getInt("to_span"));
      case "type":
        return type(at, input.getString("text"));
      case "key":
        return input.getString("key").equals("enter") && enter();
      default:
        return false;
    }
  }

  private static float[] place(JSONObject input, String name) throws JSONException {
    JSONObject point = input.optJSONObject(name);
    return point == null ? null : new float[] {point.getInt("x"), point.getInt("y")};
  }

  /** Holds for some milliseconds, moves for some frames, and rests for some so as not to fling. */
  private boolean stroke(float[] from, float[] to, long hold, int moves, int rests) {
    send(MotionEvent.ACTION_DOWN, from);
    SystemClock.sleep(hold);
    for (int frame = 1; frame <= moves + rests; frame++) {
      float share = Math.min(1f, frame / (float) moves);
      SystemClock.sleep(FRAME_MILLIS);
      send(
          MotionEvent.ACTION_MOVE,
          from[0] + (to[0] - from[0]) * share,
          from[1] + (to[1] - from[1]) * share);
    }
    send(MotionEvent.ACTION_UP, to);
    return !wasRefused;
  }

  private boolean pinch(float[] at, int fromSpan, int toSpan) {
    int second = 1 << MotionEvent.ACTION_POINTER_INDEX_SHIFT;
    int frames = 20;
    float half = fromSpan / 2f;
    send(MotionEvent.ACTION_DOWN, at[0] - half, at[1]);
    send(MotionEvent.ACTION_POINTER_DOWN | second, at[0] - half, at[1], at[0] + half, at[1]);
    for (int frame = 1; frame <= frames; frame++) {
      half = (fromSpan + (toSpan - fromSpan) * frame / (float) frames) / 2;
      SystemClock.sleep(FRAME_MILLIS);
      send(MotionEvent.ACTION_MOVE, at[0] - half, at[1], at[0] + half, at[1]);
    }
    send(MotionEvent.ACTION_POINTER_UP | second, at[0] - half, at[1], at[0] + half, at[1]);
    send(MotionEvent.ACTION_UP, at[0] - half, at[1]);
    return !wasRefused;
  }

  /** The places are x and y of each finger. */
  private void send(int action, float... places) {
    int count = places.length / 2;
    MotionEvent.PointerProperties[] fingers = new MotionEvent.PointerProperties[count];
    MotionEvent.PointerCoords[] points = new MotionEvent.PointerCoords[count];
    for (int index = 0; index < count; index++) {
      fingers[index] = new MotionEvent.PointerProperties();
      fingers[index].id = index;
      fingers[index].toolType = MotionEvent.TOOL_TYPE_FINGER;
      points[index] = new MotionEvent.PointerCoords();
      points[index].x = places[2 * index];
      points[index].y = places[2 * index + 1];
      points[index].pressure = 1;
      points[index].size = 1;
    }
    long now = SystemClock.uptimeMillis();
    boolean isFirst = action == MotionEvent.ACTION_DOWN;
    if (isFirst) downTime = now;
    int source = InputDevice.SOURCE_TOUCHSCREEN;
    MotionEvent event =
        MotionEvent.obtain(downTime, now, action, count, fingers, points, 0, 0, 1, 1, 0, 0, source, 0);
    // Waiting for the app would stretch a tap into a long press.
    boolean wasTaken = automation.injectInputEvent(event, false);
    wasRefused |= isFirst && !wasTaken;
    event.recycle();
  }

  private boolean type(float[] at, String text) {
    AccessibilityNodeInfo field =
        fieldAt(automation.getRootInActiveWindow(), (int) at[0], (int) at[1]);
    if (field == null) return false;
    Bundle arguments = new Bundle();
    arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, text);
    field.performAction(AccessibilityNodeInfo.ACTION_FOCUS);
    return field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
  }

  private static AccessibilityNodeInfo fieldAt(AccessibilityNodeInfo node, int x, int y) {
    if (node == null || !node.isVisibleToUser()) return null;
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    boolean isField = node.isEditable() || String.valueOf(node.getClassName()).endsWith("EditText");
    if (isField && bounds.contains(x, y)) return node;
    for (int index = node.getChildCount() - 1; index >= 0; index--) {
      AccessibilityNodeInfo found = fieldAt(node.getChild(index), x, y);
      if (found != null) return found;
    }
    return null;
  }

  /** The keyboard's action key, which the Enter key only resembles. */
  private boolean enter() {
    if (Build.VERSION.SDK_INT < 30) return false;
    AccessibilityNodeInfo field = automation.findFocus(AccessibilityNodeInfo.FOCUS_INPUT);
    int action = AccessibilityNodeInfo.AccessibilityAction.ACTION_IME_ENTER.getId();
    return field != null && !field.isMultiLine() && field.performAction(action);
  }
}
