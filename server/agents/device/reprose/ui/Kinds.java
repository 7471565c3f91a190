package reprose.ui;

import android.view.View;
import android.view.ViewGroup;
import android.webkit.WebView;
import android.widget.AbsSeekBar;
import android.widget.AbsSpinner;
import android.widget.AdapterView;
import android.widget.Button;
import android.widget.CheckedTextView;
import android.widget.CompoundButton;
import android.widget.EditText;
import android.widget.HorizontalScrollView;
import android.widget.ImageButton;
import android.widget.ImageView;
import android.widget.ListView;
import android.widget.RadioButton;
import android.widget.ScrollView;
import android.widget.Switch;
import android.widget.TextView;
import android.widget.ToggleButton;
import reprose.host.AppClasses;

/** What a view is, in the words of reprose's {@code Role} and {@code Container}. */
final class Kinds {
  /** The simple names of a class and its superclasses, each between spaces. */
  private static final ClassValue<String> LINEAGE =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          String name = type.getName().substring(type.getName().lastIndexOf('.') + 1);
          return " " + name + (type == Object.class ? " " : get(type.getSuperclass()));
        }
      };

  private Kinds() {}

  /** Libraries' classes are the app's own, so they are known only by name. */
  static boolean is(Object object, String simpleName) {
    return object != null && LINEAGE.get(object.getClass()).contains(" " + simpleName + " ");
  }

  static String role(View view) {
    if (view instanceof EditText) return "field";
    if (view instanceof Switch || view instanceof ToggleButton || is(view, "SwitchCompat"))
      return "switch";
    if (view instanceof RadioButton) return "radio";
    if (view instanceof CompoundButton) return "checkbox";
    if (view instanceof CheckedTextView) {
      boolean single =
          view.getParent() instanceof ListView list
              && list.getChoiceMode() == ListView.CHOICE_MODE_SINGLE;
      return single ? "radio" : "checkbox";
    }
    if (is(view.getParent(), "TabWidget") || LINEAGE.get(view.getClass()).contains("$TabView "))
      return "tab";
    if (view instanceof Button || view instanceof ImageButton || is(view, "ActionMenuItemView"))
      return "button";
    if (view instanceof AbsSpinner) return "spinner";
    if (view instanceof AbsSeekBar) return "slider";
    if (view instanceof WebView) return "web";
    if (view instanceof TextView) return "text";
    if (view instanceof ImageView) return "image";
    return view instanceof ViewGroup ? "group" : "other";
  }

  /** Null if it holds nothing beyond its edges. */
  static String container(View view) {
    if (!(view instanceof ViewGroup) || view instanceof AbsSpinner) return null;
    if (view instanceof ScrollView
        || view instanceof HorizontalScrollView
        || is(view, "NestedScrollView")) {
      return "scroll-view";
    }
    if (view instanceof AdapterView) return "adapter-view";
    // A pager keeps its pages in a list of its own, which is not one to the user.
    if (view.getParent() instanceof View parent && declares(parent, "setUserInputEnabled"))
      return null;
    // A shrunk app renames the libraries' classes, but keeps their setters.
    if (is(view, "RecyclerView") || declares(view, "setRecycledViewPool")) return "recycler-view";
    if (is(view, "ViewPager") || is(view, "ViewPager2") || declares(view, "setOffscreenPageLimit"))
      return "pager";
    return is(view, "DrawerLayout") || declares(view, "setDrawerLockMode") ? "drawer" : null;
  }

  private static boolean declares(View view, String method) {
    return !AppClasses.declarer(view.getClass(), method).isEmpty();
  }
}
