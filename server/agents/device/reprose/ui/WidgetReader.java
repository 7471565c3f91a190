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
import com.google.gson.JsonObject;
import java.util.List;
import reprose.host.AppClasses;
import reprose.system.AppProcess;

/** Describes a view as the JSON of reprose's {@code Widget}. */
final class WidgetReader {
  private final View view;
  private final WidgetJson json = new WidgetJson();

  private WidgetReader(View view) {
    this.view = view;
  }

  static JsonObject read(View view, boolean hidden, HitTest hitTest) {
    WidgetReader reader = new WidgetReader(view);
    reader.readNames();
    reader.readState();
    reader.readRows();
    reader.readPlace(hidden, hitTest);
    return reader.json.object;
  }

  private void readNames() {
    json.text("class", view.getClass().getName());
    json.text("role", Kinds.role(view));
    json.text("container", Kinds.container(view));
    json.text("id", idName());
    json.flag("has_android_id", view.getId() >>> 24 == 1);
    json.text("description", view.getContentDescription());
    json.text("icon", Icons.name(view));
    if (view instanceof TextView label) {
      json.text("text", label.getText());
      json.text(
          "hint",
          label.getHint() == null && view instanceof EditText ? floatingLabel() : label.getHint());
    }
    List<String> handlers = Listeners.classNames(view);
    if (!handlers.isEmpty()) json.object.add("handlers", WidgetJson.strings(handlers));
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
    json.flag("clickable", clicks);
    json.flag("long_clickable", holds);
    json.flag("disabled", !view.isEnabled());
    json.flag("focused", view.isFocused());
    json.flag("selected", view.isSelected());
    if (view instanceof Checkable box) json.object.addProperty("checked", box.isChecked());
    if (view instanceof EditText field)
      json.object.addProperty("input_type", Integer.toUnsignedLong(field.getInputType()));
  }

  private boolean isEnabledRow(AbsListView list) {
    int row = list.getPositionForView(view);
    return list.getAdapter() != null
        && row >= 0
        && row < list.getAdapter().getCount()
        && list.getAdapter().isEnabled(row);
  }

  private void readRows() {
    if (view instanceof AdapterView<?> list) json.number("rows", list.getCount());
    if (view.getParent() instanceof AdapterView<?> list)
      json.number("row", list.getPositionForView(view));
    if ("recycler-view".equals(Kinds.container(view))) {
      json.number("rows", Library.call(Library.call(view, "getAdapter"), "getItemCount"));
    }
    if (view.getParent() instanceof ViewGroup list
        && "recycler-view".equals(Kinds.container(list))) {
      Object row = Library.call(list, "getChildAdapterPosition", view);
      json.number("row", row == null ? Library.rowOf(view) : row);
    }
  }

  private void readPlace(boolean hidden, HitTest hitTest) {
    Rect upright = Windows.frame(view);
    Rect whole = HitTest.extent(view);
    json.flag(
        "is_turned", !whole.isEmpty() && !whole.contains(upright.centerX(), upright.centerY()));
    json.object.add("bounds", WidgetJson.bounds(whole));
    json.flag("hidden", hidden);
    if (hidden) return;
    Rect part = hitTest.shown(view);
    if (part.isEmpty() || whole.isEmpty()) return;
    long percent = 100L * part.width() * part.height() / ((long) whole.width() * whole.height());
    json.object.addProperty("shown_percent", Math.max(1, Math.min(100, percent)));
    Point touch = hitTest.touchPoint(view, json.object.has("clickable"));
    json.point("touch", touch);
    if (!(view instanceof ViewGroup) || ComposeNode.isHost(view)) return;
    json.flag("scrolls_down", view.canScrollVertically(1));
    json.flag("scrolls_up", view.canScrollVertically(-1));
    json.flag("scrolls_left", view.canScrollHorizontally(-1));
    json.flag("scrolls_right", view.canScrollHorizontally(1));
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
}
