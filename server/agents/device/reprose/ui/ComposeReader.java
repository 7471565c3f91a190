package reprose.ui;

import android.R;
import android.graphics.Point;
import android.text.InputType;
import android.view.View;
import android.view.accessibility.AccessibilityNodeInfo;
import com.google.gson.JsonObject;
import java.util.List;
import reprose.host.AppClasses;

/** Describes the nodes in one of Compose's views as the JSON of reprose's {@code Widget}. */
final class ComposeReader {
  private final View host;
  private final HitTest hitTest;
  private final List<ComposeNode> acting;

  /** Only Compose's test library calls this, so a shrinker leaves it only for that library. */
  private final boolean isTestable =
      AppClasses.declares(
          "androidx/compose/ui/platform/ViewRootForTest$Companion", "setOnViewCreatedCallback");

  ComposeReader(View host, ComposeNode root, HitTest hitTest) {
    this.host = host;
    this.hitTest = hitTest;
    acting = root.descendants().filter(ComposeNode::acts).toList();
  }

  JsonObject read(ComposeNode node) {
    AccessibilityNodeInfo info = node.info;
    WidgetJson json = new WidgetJson();
    json.text("compose", isTestable ? "testable" : "shrunk");
    json.text("class", node.className);
    json.text("role", role(node));
    json.text("id", node.testTag());
    json.text("text", node.text);
    json.text("description", node.description);
    json.text("hint", node.label);
    json.flag("clickable", node.acts());
    json.flag("long_clickable", info.isLongClickable() && !node.isField());
    json.flag("disabled", !info.isEnabled());
    json.flag("focused", info.isFocused());
    json.flag("selected", info.isSelected());
    if (info.isCheckable()) json.object.addProperty("checked", info.isChecked());
    int variation = info.isPassword() ? InputType.TYPE_TEXT_VARIATION_PASSWORD : 0;
    if (node.isField()) json.number("input_type", InputType.TYPE_CLASS_TEXT | variation);
    readScrolling(node, json);
    json.object.add("bounds", WidgetJson.bounds(node.bounds));
    json.flag("hidden", !info.isVisibleToUser());
    if (info.isVisibleToUser() && !node.bounds.isEmpty()) {
      // Compose tells only the part that shows.
      json.number("shown_percent", 100);
      json.point("touch", touchPoint(node));
    }
    return json.object;
  }

  private static String role(ComposeNode node) {
    return switch (node.className.substring(node.className.lastIndexOf('.') + 1)) {
      case "EditText" -> "field";
      case "CheckBox" -> "checkbox";
      case "RadioButton" -> "radio";
      case "Spinner" -> "spinner";
      case "SeekBar" -> "slider";
      case "ImageView" -> "image";
      case "Button" -> "button";
      default -> {
        // Only these two roles come as words, and those are in the device's language.
        if (node.namesItsRole) yield node.info.isCheckable() ? "switch" : "tab";
        if (node.info.isCheckable()) yield "checkbox";
        yield node.text != null ? "text" : node.children.isEmpty() ? "other" : "group";
      }
    };
  }

  /** What is scrolled away is not in the tree, so whatever scrolls is like a recycling list. */
  private static void readScrolling(ComposeNode node, WidgetJson json) {
    json.number("row", LazyRows.number(node));
    if (!node.info.isScrollable() || node.isField()) return;
    if (node.info.getCollectionInfo() != null && !isPager(node)) LazyRows.count(node);
    json.text("container", isPager(node) ? "pager" : "recycler-view");
    json.flag("scrolls_down", node.can(R.id.accessibilityActionScrollDown));
    json.flag("scrolls_up", node.can(R.id.accessibilityActionScrollUp));
    json.flag("scrolls_left", node.can(R.id.accessibilityActionScrollLeft));
    json.flag("scrolls_right", node.can(R.id.accessibilityActionScrollRight));
  }

  private static boolean isPager(ComposeNode node) {
    return node.can(R.id.accessibilityActionPageRight)
        || node.can(R.id.accessibilityActionPageDown);
  }

  private Point touchPoint(ComposeNode node) {
    Point onDescendant = null;
    for (Point spot : HitTest.spots(node.bounds)) {
      if (!hitTest.arrivesAt(host, spot)) continue;
      ComposeNode target = null;
      for (ComposeNode each : acting) {
        if (each.bounds.contains(spot.x, spot.y)
            && (target == null || !target.isInside(node) || each.isInside(node))) target = each;
      }
      if (target == null || node.isInside(target)) return spot;
      if (onDescendant == null && target.isInside(node)) onDescendant = spot;
    }
    return node.acts() ? null : onDescendant;
  }
}
