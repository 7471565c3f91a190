package reprose.ui;

import android.app.Activity;
import android.view.View;
import java.util.ArrayList;
import java.util.List;
import reprose.system.Reflect;

/** The app's fragments that are showing, of the framework and of the support libraries. */
final class Fragments {
  private Fragments() {}

  @SuppressWarnings("deprecation")
  static List<String> showing(Activity activity) {
    List<String> names = new ArrayList<>();
    addPlatforms(activity.getFragmentManager(), names);
    addLibrarys(Library.call(activity, "getSupportFragmentManager"), names);
    names.removeIf(Listeners::isLibrarys);
    return names;
  }

  @SuppressWarnings("deprecation")
  private static void addPlatforms(Object manager, List<String> names) {
    List<android.app.Fragment> added = manager == null ? null : Reflect.get(manager, "mAdded");
    for (android.app.Fragment fragment : added == null ? List.<android.app.Fragment>of() : added) {
      boolean isDialog = fragment instanceof android.app.DialogFragment;
      if (!(isDialog || fragment.isVisible() && !HitTest.shownPart(fragment.getView()).isEmpty()))
        continue;
      names.add(fragment.getClass().getName());
      addPlatforms(Reflect.get(fragment, "mChildFragmentManager"), names);
    }
  }

  private static void addLibrarys(Object manager, List<String> names) {
    if (!(Library.call(manager, "getFragments") instanceof List<?> fragments)) return;
    for (Object fragment : fragments) {
      boolean showing =
          Library.call(fragment, "getView") instanceof View view
              ? view.isShown() && !HitTest.shownPart(view).isEmpty()
              : Library.call(fragment, "getDialog") != null;
      if (!showing) continue;
      names.add(fragment.getClass().getName());
      addLibrarys(Library.field(fragment, "mChildFragmentManager"), names);
    }
  }
}
