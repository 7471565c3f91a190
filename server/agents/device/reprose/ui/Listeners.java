package reprose.ui;

import android.view.View;
import android.widget.AdapterView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import reprose.host.AppClasses;
import reprose.host.AppLoader;
import reprose.system.Reflect;

/** The app's code that is attached to a view. */
final class Listeners {
  private static final Pattern LIBRARY =
      Pattern.compile("(android[/.]|androidx[/.]|com.google.android.material).*");
  private static final List<String> OF_ANY_VIEW =
      List.of(
          "mOnClickListener",
          "mOnLongClickListener",
          "mOnTouchListener",
          "mOnCreateContextMenuListener");
  private static final List<String> OF_SOME_VIEWS =
      List.of(
          "mOnCheckedChangeListener",
          "mOnItemClickListener",
          "mOnItemLongClickListener",
          "mOnItemSelectedListener",
          "mOnSeekBarChangeListener");

  private Listeners() {}

  static boolean isLibrarys(String className) {
    return LIBRARY.matcher(className).matches();
  }

  static boolean handlesTouches(View view) {
    Object touchListener = listener(view, "mOnTouchListener");
    String declarer = AppClasses.declarer(view.getClass(), "onTouchEvent");
    return touchListener != null && !isLibrarys(touchListener.getClass().getName())
        || !declarer.isEmpty() && !isLibrarys(declarer);
  }

  static List<String> classNames(View view) {
    List<Object> listeners = new ArrayList<>();
    for (String field : OF_ANY_VIEW) listeners.add(listener(view, field));
    addSpecial(view, listeners);
    if (view.getParent() instanceof AdapterView<?> list) addSpecial(list, listeners);
    if (view instanceof TextView && Reflect.get(view, "mListeners") instanceof List<?> watchers) {
      listeners.addAll(watchers);
    }
    List<String> names = new ArrayList<>();
    for (Object listener : listeners) {
      if (listener == null || !AppLoader.isApps(listener.getClass())) continue;
      String name = listener.getClass().getName();
      if (!isLibrarys(name) && !names.contains(name)) names.add(name);
    }
    return names;
  }

  private static void addSpecial(View view, List<Object> listeners) {
    for (String field : OF_SOME_VIEWS) {
      if (Reflect.has(view, field)) listeners.add(Reflect.get(view, field));
    }
  }

  private static Object listener(View view, String field) {
    Object info = Reflect.get(view, "mListenerInfo");
    return info == null ? null : Reflect.get(info, field);
  }
}
