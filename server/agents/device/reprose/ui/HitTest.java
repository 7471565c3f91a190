package reprose.ui;

import android.graphics.Point;
import android.graphics.Rect;
import android.graphics.RectF;
import android.view.View;
import android.view.ViewGroup;
import android.widget.AbsListView;
import android.widget.AbsSeekBar;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import reprose.host.Options;

/**
 * Works out where a touch would arrive, without sending one. It holds for one look at the screen.
 */
public final class HitTest {
  /** Places to try in a view, in sixths of its width and height: the centre first. */
  private static final int[][] SPOTS = {
    {3, 3}, {1, 3}, {5, 3}, {3, 1}, {3, 5}, {1, 1}, {5, 1}, {1, 5}, {5, 5}
  };

  private final List<View> windows = Windows.showing();
  private final Map<View, Rect> shown = new IdentityHashMap<>();
  private final Map<View, List<View>> children = new IdentityHashMap<>();

  HitTest() {}

  /** The part of the view that is inside its parents and the display, on the screen. */
  public static Rect shownPart(View view) {
    Rect part = new Rect();
    if (!view.getGlobalVisibleRect(part)) return new Rect();
    Rect window = Windows.frame(view.getRootView());
    part.offset(window.left, window.top);
    return part.intersect(Windows.display()) ? part : new Rect();
  }

  /** Where the whole view is drawn on the screen, even if it is rotated, mirrored or scaled. */
  static Rect extent(View view) {
    RectF area = new RectF(0, 0, view.getWidth(), view.getHeight());
    boolean isUpright = true;
    for (View each = view; each.getParent() instanceof View parent; each = parent) {
      if (!each.getMatrix().isIdentity()) {
        isUpright = false;
        each.getMatrix().mapRect(area);
      }
      area.offset(each.getLeft() - parent.getScrollX(), each.getTop() - parent.getScrollY());
    }
    if (isUpright) return Windows.frame(view);
    Rect window = Windows.frame(view.getRootView());
    area.offset(window.left, window.top);
    Rect rounded = new Rect();
    area.round(rounded);
    return rounded;
  }

  static List<View> frontToBack(ViewGroup group) {
    List<View> order = new ArrayList<>();
    for (int i = group.getChildCount() - 1; i >= 0; i--) order.add(group.getChildAt(i));
    if (Options.API >= 21) order.sort(Comparator.comparingDouble(child -> -child.getZ()));
    return order;
  }

  Rect shown(View view) {
    return shown.computeIfAbsent(view, HitTest::shownPart);
  }

  /** A place where a touch arrives at the view or at an ancestor that acts for it, or null. */
  Point touchPoint(View view, boolean acts) {
    Rect part = shown(view);
    if (part.isEmpty()) return null;
    Point onDescendant = null;
    for (Point spot : spots(part)) {
      int x = spot.x;
      int y = spot.y;
      if (Windows.at(windows, x, y) != view.getRootView()) continue;
      View target = target(view.getRootView(), x, y);
      if (target == null || isInside(view, target) && !isBehindDrawer(view, target))
        return new Point(x, y);
      if (onDescendant == null && isInside(target, view)) onDescendant = new Point(x, y);
      if (onDescendant != null && !acts) break;
    }
    return acts && Kinds.container(view) == null ? null : onDescendant;
  }

  static List<Point> spots(Rect area) {
    List<Point> spots = new ArrayList<>();
    for (int[] spot : SPOTS)
      spots.add(
          new Point(
              area.left + area.width() * spot[0] / 6, area.top + area.height() * spot[1] / 6));
    return spots;
  }

  /** Whether a touch here arrives at the view or at one inside it. */
  boolean arrivesAt(View view, Point spot) {
    if (Windows.at(windows, spot.x, spot.y) != view.getRootView()) return false;
    View target = target(view.getRootView(), spot.x, spot.y);
    return target != null && isInside(target, view);
  }

  private View target(View view, int x, int y) {
    if (view.getVisibility() != View.VISIBLE || !shown(view).contains(x, y)) return null;
    if (view instanceof ViewGroup group) {
      View drawer = openDrawer(group);
      for (View child : children.computeIfAbsent(group, unused -> frontToBack(group))) {
        View found = drawer == null || child == drawer ? target(child, x, y) : null;
        if (found != null) return found;
      }
      if (drawer != null) return group;
    }
    return takesTouches(view) ? view : null;
  }

  private boolean isBehindDrawer(View view, View target) {
    View drawer = target instanceof ViewGroup group ? openDrawer(group) : null;
    return drawer != null && view != target && !isInside(view, drawer);
  }

  /** A drawer layout's content comes first, and gets no touches while another child shows. */
  private View openDrawer(ViewGroup group) {
    if (!"drawer".equals(Kinds.container(group))) return null;
    for (int i = group.getChildCount() - 1; i > 0; i--) {
      View child = group.getChildAt(i);
      if (child.getVisibility() == View.VISIBLE
          && !shown(child).isEmpty()
          && shown(child).width() < group.getWidth()) {
        return child;
      }
    }
    return null;
  }

  private static boolean takesTouches(View view) {
    String container = Kinds.container(view);
    return view.isClickable()
        || view.isLongClickable()
        || ComposeNode.isHost(view)
        || view instanceof AbsListView
        || view instanceof AbsSeekBar
        // A bar swallows the touches on whatever is drawn under it.
        || Kinds.is(view, "Toolbar")
        || Kinds.is(view, "ActionBarContainer")
        || Kinds.is(view, "Snackbar$SnackbarLayout")
        || container != null && !container.equals("drawer")
        || !(view instanceof ViewGroup) && Listeners.handlesTouches(view);
  }

  private static boolean isInside(View view, View ancestor) {
    for (Object each = view; each instanceof View step; each = step.getParent()) {
      if (step == ancestor) return true;
    }
    return false;
  }
}
