package reprose.test;

import android.app.UiAutomation;
import android.graphics.Rect;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.Surface;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.TextView;
import androidx.test.uiautomator.UiObject2;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Options;
import reprose.system.ActivityRecord;
import reprose.system.AppProcess;
import reprose.system.MainLoop;
import reprose.system.Notifications;
import reprose.system.OtherScreen;
import reprose.system.Permissions;
import reprose.system.Phone;
import reprose.system.Task;
import reprose.ui.ComposeNode;
import reprose.ui.HitTest;
import reprose.ui.Keyboard;
import reprose.ui.Touchscreen;
import reprose.ui.Windows;

/**
 * The system's side of UI Automator. It finds widgets by their own traits, but not by their
 * relatives.
 */
@SuppressWarnings("deprecation")
public final class Automation {
  private static final String SYSTEM_PACKAGE = "com.android.packageinstaller";

  private Automation() {}

  @Hook("android.app.UiAutomation#injectInputEvent")
  public static Object inject(Call call) {
    if (call.args[0] instanceof MotionEvent touch) {
      Touchscreen.inject(touch);
      if (touch.getActionMasked() == MotionEvent.ACTION_UP) MainLoop.noteChange();
    } else if (call.args[0] instanceof KeyEvent key && key.getAction() == KeyEvent.ACTION_UP) {
      EspressoBridge.catchUp();
      Keyboard.press(key.getKeyCode());
      MainLoop.noteChange();
    }
    return true;
  }

  @Hook("android.app.UiAutomation#executeAndWaitForEvent")
  public static Object executeAndWait(Call call) {
    call.<Runnable>arg(0).run();
    EspressoBridge.catchUp();
    return AccessibilityEvent.obtain(AccessibilityEvent.TYPE_WINDOW_CONTENT_CHANGED);
  }

  @Hook("android.app.UiAutomation#waitForIdle")
  public static Object waitForIdle(Call call) {
    EspressoBridge.catchUp();
    return null;
  }

  @Hook("android.app.UiAutomation#setRotation")
  public static Object rotate(Call call) {
    EspressoBridge.catchUp();
    int rotation = call.<Integer>arg(0);
    if (rotation >= UiAutomation.ROTATION_FREEZE_0) Phone.turn(rotation % 2 == Surface.ROTATION_90);
    return true;
  }

  /** A locked activity never turns the display, and the wait would cost the app two seconds. */
  @Hook("androidx.test.uiautomator.UiDevice#waitRotationComplete")
  public static Object waitForRotation(Call call) {
    return waitForIdle(call);
  }

  @Hook("android.app.UiAutomation#getServiceInfo,setServiceInfo,setOnAccessibilityEventListener")
  public static Object noService(Call call) {
    return null;
  }

  @Hook({
    "android.app.UiAutomation#grantRuntimePermission",
  })
  public static Object grant(Call call) {
    Permissions.grant(call.arg(1));
    return true;
  }

  @Hook("androidx.test.uiautomator.UiDevice#executeShellCommand")
  public static Object shell(Call call) throws IOException {
    EspressoBridge.catchUp();
    Shell.run(call.arg(0));
    EspressoBridge.catchUp();
    return "";
  }

  @Hook("androidx.test.uiautomator.UiDevice#getWindowRoots")
  public static Object widgets(Call call) {
    EspressoBridge.catchUp();
    List<AccessibilityNodeInfo> nodes = new ArrayList<>();
    ActivityRecord top = Task.front();
    if (top != null && top.other != null) {
      for (OtherScreen.Item item : top.other.items()) {
        AccessibilityNodeInfo node =
            node(SYSTEM_PACKAGE, top.other.bounds(item), item.action() != null);
        node.setViewIdResourceName(SYSTEM_PACKAGE + ":id/" + item.id());
        node.setText(item.text());
        nodes.add(node);
      }
    }
    for (View root : Windows.reachable()) addShown(root, nodes);
    return nodes.toArray(new AccessibilityNodeInfo[0]);
  }

  @Hook("androidx.test.uiautomator.UiObject2#setText")
  public static Object type(Call call) {
    Keyboard.type(
        call.<UiObject2>self().getVisibleCenter(), call.args[0] == null ? "" : call.arg(0));
    MainLoop.noteChange();
    return null;
  }

  @Hook("androidx.test.uiautomator.UiDevice#openNotification")
  public static Object openShade(Call call) {
    EspressoBridge.catchUp();
    Notifications.openShade();
    return true;
  }

  @Hook("android.view.accessibility.AccessibilityNodeInfo#refresh")
  public static Object refresh(Call call) {
    return true;
  }

  @Hook("android.view.accessibility.AccessibilityNodeInfo#getParent,getWindow")
  public static Object noRelatives(Call call) {
    return null;
  }

  private static void addShown(View view, List<AccessibilityNodeInfo> nodes) {
    if (!view.isShown() || HitTest.shownPart(view).isEmpty()) return;
    AccessibilityNodeInfo node = node(Options.PACKAGE, HitTest.shownPart(view), view.isClickable());
    node.setClassName(view.getClass().getName());
    node.setEnabled(view.isEnabled());
    node.setContentDescription(view.getContentDescription());
    if (view.getId() >> 24 > 0)
      node.setViewIdResourceName(
          AppProcess.application().getResources().getResourceName(view.getId()));
    if (view instanceof TextView label) node.setText(label.getText().toString());
    nodes.add(node);
    ComposeNode root = ComposeNode.root(view);
    if (root != null)
      root.descendants()
          .filter(each -> each.info.isVisibleToUser())
          .forEach(each -> nodes.add(node(each)));
    if (view instanceof ViewGroup group) {
      for (int i = 0; i < group.getChildCount(); i++) addShown(group.getChildAt(i), nodes);
    }
  }

  private static AccessibilityNodeInfo node(ComposeNode of) {
    AccessibilityNodeInfo node = node(Options.PACKAGE, of.bounds, of.acts());
    node.setClassName(of.className);
    node.setText(of.text);
    node.setContentDescription(of.description);
    node.setEnabled(of.info.isEnabled());
    node.setCheckable(of.info.isCheckable());
    node.setChecked(of.info.isChecked());
    node.setScrollable(of.info.isScrollable() && !of.isField());
    return node;
  }

  private static AccessibilityNodeInfo node(String owner, Rect bounds, boolean clickable) {
    AccessibilityNodeInfo node = AccessibilityNodeInfo.obtain();
    node.setPackageName(owner);
    node.setBoundsInScreen(bounds);
    node.setVisibleToUser(true);
    node.setEnabled(true);
    node.setClickable(clickable);
    return node;
  }
}
