package reprose.ui;

import android.graphics.Point;
import android.os.SystemClock;
import android.view.KeyEvent;
import android.view.View;
import android.view.ViewGroup;
import android.view.inputmethod.EditorInfo;
import android.view.inputmethod.InputConnection;
import android.widget.EditText;
import reprose.system.ActivityRecord;
import reprose.system.MainLoop;
import reprose.system.Task;

/** The keys, and a soft keyboard that never covers the screen. */
public final class Keyboard {
  private Keyboard() {}

  /** Replaces a field's text through its input connection, so that its filters and watchers run. */
  public static void type(Point at, String text) {
    MainLoop.guard(
        () -> {
          View root = Windows.at(Windows.showing(), at.x, at.y);
          Object found = root == null ? null : fieldAt(root, at);
          if (found instanceof ComposeNode node) node.setText(text);
          if (!(found instanceof EditText field) || !field.isEnabled()) return;
          field.requestFocus();
          InputConnection connection = field.onCreateInputConnection(new EditorInfo());
          if (connection == null) return;
          field.selectAll();
          connection.commitText(text, 1);
        });
  }

  public static void press(int code) {
    if (code == KeyEvent.KEYCODE_ENTER && pressActionKey()) return;
    long now = SystemClock.uptimeMillis();
    inject(new KeyEvent(now, now, KeyEvent.ACTION_DOWN, code, 0));
    inject(new KeyEvent(now, now, KeyEvent.ACTION_UP, code, 0));
  }

  public static void inject(KeyEvent event) {
    ActivityRecord top = Task.front();
    View root = Windows.focused();
    boolean lifts = event.getAction() == KeyEvent.ACTION_UP;
    if (event.getKeyCode() == KeyEvent.KEYCODE_HOME) {
      if (lifts) Task.home();
    } else if (top != null && top.other != null) {
      if (lifts && event.getKeyCode() == KeyEvent.KEYCODE_BACK) top.other.back(top);
    } else if (root != null && root.isAttachedToWindow()) {
      MainLoop.guard(
          () -> {
            if (!root.dispatchKeyEventPreIme(event)) root.dispatchKeyEvent(event);
          });
    }
  }

  /** True if the focused field has an action such as Done or Search, which is then performed. */
  private static boolean pressActionKey() {
    View field = Windows.focused() == null ? null : Windows.focused().findFocus();
    if (field == null || !field.onCheckIsTextEditor()) return false;
    boolean[] performed = {false};
    MainLoop.guard(
        () -> {
          EditorInfo info = new EditorInfo();
          InputConnection connection = field.onCreateInputConnection(info);
          if (connection == null || (info.imeOptions & EditorInfo.IME_FLAG_NO_ENTER_ACTION) != 0)
            return;
          int action =
              info.actionId != 0 ? info.actionId : info.imeOptions & EditorInfo.IME_MASK_ACTION;
          performed[0] =
              action != EditorInfo.IME_ACTION_NONE && connection.performEditorAction(action);
        });
    return performed[0];
  }

  /** A view, a node of Compose, or null. */
  private static Object fieldAt(View view, Point at) {
    if (view.getVisibility() != View.VISIBLE || !HitTest.shownPart(view).contains(at.x, at.y))
      return null;
    if (view instanceof EditText field) return field;
    if (view instanceof ViewGroup group) {
      for (View child : HitTest.frontToBack(group)) {
        Object field = fieldAt(child, at);
        if (field != null) return field;
      }
    }
    ComposeNode root = ComposeNode.root(view);
    if (root == null) return null;
    return root.descendants()
        .filter(node -> node.isField() && node.bounds.contains(at.x, at.y))
        .reduce((below, above) -> above)
        .orElse(null);
  }
}
