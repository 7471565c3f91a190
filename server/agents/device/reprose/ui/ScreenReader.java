package reprose.ui;

import android.app.Activity;
import android.graphics.Point;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import android.view.WindowManager.LayoutParams;
import android.widget.ImageView;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import reprose.host.AppClasses;
import reprose.system.ActivityRecord;
import reprose.system.OtherScreen;
import reprose.system.Phone;
import reprose.system.Task;

/** Describes what the device shows as the JSON of reprose's {@code Screen}. */
public final class ScreenReader {
  private final JsonArray windows = new JsonArray();
  private final JsonArray widgets = new JsonArray();
  private final HitTest hitTest = new HitTest();
  private boolean hasOverflowButton;
  private boolean hasActionBar;
  private boolean hasCompose;

  private ScreenReader() {}

  public static JsonObject home() {
    JsonObject screen = new JsonObject();
    screen.addProperty("width", Windows.display().width());
    screen.addProperty("height", Windows.display().height());
    screen.addProperty("orientation", Phone.isHeldSideways() ? "landscape" : "portrait");
    screen.add("toasts", WidgetJson.strings(Toasts.take()));
    return screen;
  }

  public static JsonObject read() {
    JsonObject screen = home();
    ActivityRecord top = Task.front();
    if (top == null) return screen;
    ScreenReader reader = new ScreenReader();
    JsonObject foreground = new JsonObject();
    if (top.other != null) {
      foreground.addProperty("other", top.other.name());
      reader.addOther(top.other);
    } else {
      foreground.addProperty(
          "activity", top.info.targetActivity == null ? top.info.name : top.info.targetActivity);
      for (View root : Windows.reachable()) {
        reader.addWindow(kind(root));
        reader.addView(root, null, false);
      }
    }
    if (top.activity != null) {
      screen.add("fragments", WidgetJson.strings(Fragments.showing(top.activity)));
      screen.addProperty("has_menu", reader.hasMenu(top.activity));
    }
    screen.addProperty("is_clipped", reader.hasCompose);
    screen.add("foreground", foreground);
    screen.add("windows", reader.windows);
    screen.add("widgets", reader.widgets);
    return screen;
  }

  private void addWindow(String kind) {
    JsonObject window = new JsonObject();
    window.addProperty("kind", kind);
    window.addProperty("focused", windows.isEmpty());
    windows.add(window);
  }

  private void addView(View view, Integer parent, boolean insideHidden) {
    boolean hidden = insideHidden || view.getVisibility() != View.VISIBLE;
    int index = add(WidgetReader.read(view, hidden, hitTest), parent);
    hasOverflowButton |= !hidden && isOverflowButton(view);
    hasActionBar |=
        !hidden && (Kinds.is(view, "ActionMenuView") || Kinds.is(view, "ActionBarContainer"));
    ComposeNode root = hidden ? null : ComposeNode.root(view);
    if (root != null) {
      hasCompose = true;
      addChildren(root, index, new ComposeReader(view, root, hitTest));
    } else if (view instanceof ViewGroup group) {
      for (int i = 0; i < group.getChildCount(); i++) addView(group.getChildAt(i), index, hidden);
    }
  }

  private void addChildren(ComposeNode parent, int index, ComposeReader reader) {
    for (Object child : parent.children) {
      if (child instanceof ComposeNode node)
        addChildren(node, add(reader.read(node), index), reader);
      else addView((View) child, index, false);
    }
  }

  private int add(JsonObject widget, Integer parent) {
    if (parent != null) widget.addProperty("parent", parent);
    if (windows.size() > 1) widget.addProperty("window", windows.size() - 1);
    widgets.add(widget);
    return widgets.size() - 1;
  }

  private void addOther(OtherScreen other) {
    addWindow(other.isDialog() ? "dialog" : "activity");
    for (OtherScreen.Item item : other.items()) {
      boolean isButton = item.action() != null;
      Rect bounds = other.bounds(item);
      WidgetJson widget = new WidgetJson();
      widget.text("class", isButton ? "android.widget.Button" : "android.widget.TextView");
      widget.text("role", isButton ? "button" : "text");
      widget.text("id", item.id());
      widget.text("text", item.text());
      widget.flag("clickable", isButton);
      widget.number("shown_percent", 100);
      widget.object.add("bounds", WidgetJson.bounds(bounds));
      widget.point("touch", new Point(bounds.centerX(), bounds.centerY()));
      widgets.add(widget.object);
    }
  }

  /**
   * Without an action bar a menu is made only when it opens, so the code that would make it must
   * do.
   */
  private boolean hasMenu(Activity activity) {
    if (Windows.focused() != activity.getWindow().peekDecorView()) return false;
    if (hasActionBar) return hasOverflowButton;
    for (String method : new String[] {"onCreateOptionsMenu", "onPrepareOptionsMenu"}) {
      String declarer = AppClasses.declarer(activity.getClass(), method);
      if (!declarer.isEmpty() && !Listeners.isLibrarys(declarer)) return true;
    }
    return Kinds.is(activity, "ActivityGroup");
  }

  /** In a shrunk app it has no name, but is the one child of the menu that is not an item. */
  private static boolean isOverflowButton(View view) {
    return Kinds.is(view.getParent(), "ActionMenuView")
        && view instanceof ImageView
        && view.getId() == View.NO_ID;
  }

  private static String kind(View root) {
    if (Windows.params(root).type == LayoutParams.TYPE_BASE_APPLICATION) return "activity";
    return root.getClass().getName().endsWith("DecorView")
            && !Kinds.is(root, "PopupWindow$PopupDecorView")
        ? "dialog"
        : "popup";
  }
}
