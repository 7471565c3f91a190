package reprose.phone;

import android.app.UiAutomation;
import android.graphics.Rect;
import android.hardware.display.DisplayManagerGlobal;
import android.os.Build;
import android.view.Display;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;

/** Writes the XML of {@code uiautomator dump --windows}, with what that leaves out of a node. */
final class Dump {
  private final StringBuilder xml = new StringBuilder();
  private final int rotation =
      DisplayManagerGlobal.getInstance().getRealDisplay(Display.DEFAULT_DISPLAY).getRotation();

  private Dump() {}

  static String of(UiAutomation automation) {
    Dump dump = new Dump();
    dump.xml.append("<displays><display>");
    boolean hasFocus = false;
    for (AccessibilityWindowInfo window : automation.getWindows()) {
      hasFocus |= window.isFocused();
      dump.window(window);
    }
    // The list of windows lags behind, and is empty just after connecting.
    if (!hasFocus) {
      dump.xml.append("<window type=\"TYPE_APPLICATION\" focused=\"true\" layer=\"9999\">");
      dump.tree(automation.getRootInActiveWindow());
      dump.xml.append("</window>");
    }
    return dump.xml.append("</display></displays>").toString();
  }

  private void window(AccessibilityWindowInfo window) {
    boolean isApp = window.getType() == AccessibilityWindowInfo.TYPE_APPLICATION;
    boolean isKeyboard = window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
    xml.append("<window");
    put("type", isApp ? "TYPE_APPLICATION" : isKeyboard ? "TYPE_INPUT_METHOD" : "TYPE_SYSTEM");
    Rect bounds = new Rect();
    window.getBoundsInScreen(bounds);
    put("bounds", bounds.toShortString());
    put("layer", window.getLayer());
    put("focused", window.isFocused());
    if (Build.VERSION.SDK_INT >= 24) put("title", window.getTitle());
    xml.append('>');
    if (isApp || window.isFocused()) tree(window.getRoot());
    xml.append("</window>");
  }

  private void tree(AccessibilityNodeInfo root) {
    if (root == null) return;
    xml.append("<hierarchy rotation=\"").append(rotation).append("\">");
    Rect frame = new Rect();
    root.getBoundsInScreen(frame);
    node(root, null, frame);
    xml.append("</hierarchy>");
  }

  private void node(AccessibilityNodeInfo node, AccessibilityNodeInfo parent, Rect frame) {
    Rect bounds = new Rect();
    node.getBoundsInScreen(bounds);
    if (!bounds.intersect(frame)) bounds.setEmpty();
    xml.append("<node");
    put("bounds", bounds.toShortString());
    names(node);
    state(node);
    rows(node, parent == null ? null : parent.getCollectionInfo());
    xml.append('>');
    for (int index = 0; index < node.getChildCount(); index++) {
      AccessibilityNodeInfo child = node.getChild(index);
      if (child != null && child.isVisibleToUser()) {
        node(child, node, node.isScrollable() ? bounds : frame);
      }
    }
    xml.append("</node>");
  }

  private void names(AccessibilityNodeInfo node) {
    put("package", node.getPackageName());
    put("class", node.getClassName());
    put("resource-id", node.getViewIdResourceName());
    put("text", node.getText());
    put("content-desc", node.getContentDescription());
    if (node.isEditable() && node.getInputType() != 0) put("input-type", node.getInputType());
    if (Build.VERSION.SDK_INT >= 26) {
      put("hint", node.getHintText());
      put("showing-hint", node.isShowingHintText());
    }
  }

  private void state(AccessibilityNodeInfo node) {
    put("checkable", node.isCheckable());
    put("checked", node.isChecked());
    put("clickable", node.isClickable());
    put("long-clickable", node.isLongClickable());
    put("editable", node.isEditable());
    put("enabled", node.isEnabled());
    put("focused", node.isFocused());
    put("password", node.isPassword());
    put("selected", node.isSelected());
    put("scrollable", node.isScrollable());
    put("scroll-forward", offers(node, AccessibilityNodeInfo.ACTION_SCROLL_FORWARD));
    put("scroll-backward", offers(node, AccessibilityNodeInfo.ACTION_SCROLL_BACKWARD));
  }

  private void rows(AccessibilityNodeInfo node, AccessibilityNodeInfo.CollectionInfo list) {
    AccessibilityNodeInfo.CollectionInfo own = node.getCollectionInfo();
    if (own != null && own.getRowCount() >= 0) {
      put("rows", own.getRowCount() * Math.max(1, own.getColumnCount()));
    }
    AccessibilityNodeInfo.CollectionItemInfo item = node.getCollectionItemInfo();
    if (item != null && list != null) {
      put("row", item.getRowIndex() * Math.max(1, list.getColumnCount()) + item.getColumnIndex());
    }
  }

  private static boolean offers(AccessibilityNodeInfo node, int action) {
    for (AccessibilityNodeInfo.AccessibilityAction each : node.getActionList()) {
      if (each.getId() == action) return true;
    }
    return false;
  }

  private void put(String name, Object value) {
    if (value == null) return;
    xml.append(' ').append(name).append("=\"");
    for (char c : value.toString().toCharArray()) {
      if (c < ' ' || c > '~' || "<>&\"".indexOf(c) >= 0) {
        xml.append("&#").append((int) c).append(';');
      } else {
        xml.append(c);
      }
    }
    xml.append('"');
  }
}
