package reprose.ui;

import android.content.res.Resources;
import android.graphics.Point;
import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import android.widget.AbsListView;
import android.widget.AbsSeekBar;
import android.widget.AbsSpinner;
import android.widget.AdapterView;
import android.widget.Checkable;
import android.widget.EditText;
import android.widget.ExpandableListView;
import android.widget.TextView;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import reprose.host.AppClasses;
import reprose.system.AppProcess;

/** Describes a view as the JSON of reprose's {@code Widget}, leaving out what has its default. */
final class WidgetReader {
  private final View view;
  private final JsonObject json = new JsonObject();

  private WidgetReader(View view) {
    this.view = view;
  }

  static JsonObject read(View view, boolean hidden, HitTest hitTest) {
    WidgetReader reader = new WidgetReader(view);
    reader.readNames();
    reader.readState();
    reader.readRows();
    reader.readPlace(hidden, hitTest);
    return reader.json;
  }

  static JsonObject bounds(Rect rect) {
    JsonObject json = new JsonObject();
    json.addProperty("left", rect.left);
    json.addProperty("top", rect.top);
    json.addProperty("right", rect.right);
    json.addProperty("bottom", rect.bottom);
    return json;
  }

  static JsonObject point(int x, int y) {
    JsonObject json = new JsonObject();
    json.addProperty("x", x);
    json.addProperty("y", y);
    return json;
  }

  static JsonArray strings(List<String> strings) {
    JsonArray array = new JsonArray();
    strings.forEach(array::add);
    return array;
  }

  private void readNames() {
    text("class", view.getClass().getName());
    text("role", Kinds.role(view));
    text("container", Kinds.container(view));
    text("id", idName());
    text("description", view.getContentDescription());
    text("icon", Icons.name(view));
    if (view instanceof TextView label) {
      text("text", label.getText());
      text(
          "hint",
          label.getHint() == null && view instanceof EditText ? floatingLabel() : label.getHint());
    }
    List<String> handlers = Listeners.classNames(view);
    if (!handlers.isEmpty()) json.add("handlers", strings(handlers));
  }

  private void readState() {
    boolean clicks =
        view.hasOnClickListeners() || view instanceof EditText || view instanceof AbsSeekBar;
    // A list with a listener, and a text that can be selected, call themselves clickable too.
    clicks |= view.isClickable() && (view instanceof Checkable || view instanceof AbsSpinner);
    clicks |=
        view.isClickable()
            && view.getClass().getName().startsWith("com.android.internal.view.menu.");
    clicks |= Kinds.role(view).equals("tab");
    clicks |= Listeners.handlesTouches(view) && Kinds.container(view) == null;
    clicks |= view.isClickable() && !AppClasses.declarer(view.getClass(), "performClick").isEmpty();
    boolean holds = view.isLongClickable() && !(view instanceof AbsListView);
    if (view.getParent() instanceof AbsListView list && isEnabledRow(list)) {
      clicks |=
          list.getOnItemClickListener() != null
              || list.getChoiceMode() != AbsListView.CHOICE_MODE_NONE
              || list instanceof ExpandableListView
              || !AppClasses.declarer(list.getClass(), "performItemClick").isEmpty();
      holds |= list.isLongClickable();
    }
    flag("clickable", clicks);
    flag("long_clickable", holds);
    flag("disabled", !view.isEnabled());
    flag("focused", view.isFocused());
    flag("selected", view.isSelected());
    if (view instanceof Checkable box) json.addProperty("checked", box.isChecked());
    if (view instanceof EditText field)
      json.addProperty("input_type", Integer.toUnsignedLong(field.getInputType()));
  }

  private boolean isEnabledRow(AbsListView list) {
    int row = list.getPositionForView(view);
    return list.getAdapter() != null
        && row >= 0
        && row < list.getAdapter().getCount()
        && list.getAdapter().isEnabled(row);
  }

  private void readRows() {
    if (view instanceof AdapterView<?> list) number("rows", list.getCount());
    if (view.getParent() instanceof AdapterView<?> list)
      number("row", list.getPositionForView(view));
    if ("recycler-view".equals(Kinds.container(view))) {
      number("rows", Library.call(Library.call(view, "getAdapter"), "getItemCount"));
    }
    if (view.getParent() instanceof ViewGroup list
        && "recycler-view".equals(Kinds.container(list))) {
      Object row = Library.call(list, "getChildAdapterPosition", view);
      number("row", row == null ? Library.call(list, "getChildPosition", view) : row);
    }
  }

  private void readPlace(boolean hidden, HitTest hitTest) {
    Rect whole = Windows.frame(view);
    json.add("bounds", bounds(whole));
    flag("hidden", hidden);
    if (hidden) return;
    Rect part = hitTest.shown(view);
    if (part.isEmpty() || whole.isEmpty()) return;
    long percent = 100L * part.width() * part.height() / ((long) whole.width() * whole.height());
    json.addProperty("shown_percent", Math.max(1, Math.min(100, percent)));
    Point touch = hitTest.touchPoint(view, json.has("clickable"));
    if (touch != null) json.add("touch", point(touch.x, touch.y));
    if (!(view instanceof ViewGroup)) return;
    flag("scrolls_down", view.canScrollVertically(1));
    flag("scrolls_up", view.canScrollVertically(-1));
    flag("scrolls_left", view.canScrollHorizontally(-1));
    flag("scrolls_right", view.canScrollHorizontally(1));
  }

  private String idName() {
    // An id that was made in code has no package in its top byte, and no name.
    if (view.getId() == View.NO_ID || view.getId() >>> 24 == 0) return null;
    try {
      return AppProcess.application().getResources().getResourceEntryName(view.getId());
    } catch (Resources.NotFoundException madeUp) {
      return null;
    }
  }

  private CharSequence floatingLabel() {
    for (Object each = view.getParent(); each instanceof View layout; each = layout.getParent()) {
      if (Kinds.is(layout, "TextInputLayout"))
        return (CharSequence) Library.call(layout, "getHint");
    }
    return null;
  }

  private void text(String name, CharSequence value) {
    if (value != null && value.length() > 0) json.addProperty(name, value.toString());
  }

  private void number(String name, Object value) {
    if (value instanceof Integer number && number >= 0) json.addProperty(name, number);
  }

  private void flag(String name, boolean value) {
    if (value) json.addProperty(name, true);
  }
}
