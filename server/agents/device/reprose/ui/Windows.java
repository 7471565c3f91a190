package reprose.ui;

import android.animation.ValueAnimator;
import android.content.res.Resources;
import android.content.res.TypedArray;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Rect;
import android.os.IBinder;
import android.util.DisplayMetrics;
import android.view.View;
import android.view.ViewGroup;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import android.view.animation.AnimationUtils;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowViewRootImpl;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.boot.VirtualTime;
import reprose.host.Options;
import reprose.system.ActivityRecord;
import reprose.system.AppProcess;
import reprose.system.Reflect;
import reprose.system.Task;

/** The window manager's part: which windows show, which has the focus, and drawing them. */
public final class Windows {
  private static final int THUMBNAIL = 48;

  private static View focused;
  private static Canvas thumbnail;

  private Windows() {}

  public static void prepare() {
    focused = null;
    thumbnail = null;
    Surfaces.prepare();
    LazyRows.prepare();
    // It remembers the latest time that it told, and the clock has gone back.
    if (Reflect.has(AnimationUtils.class, "sAnimationState"))
      Reflect.<ThreadLocal<?>>get(AnimationUtils.class, "sAnimationState").remove();
    // As on a device that is set up for Espresso.
    ValueAnimator.setDurationScale(0);
    AppProcess.instrumentation().setInTouchMode(true);
  }

  public static Rect display() {
    DisplayMetrics metrics = Resources.getSystem().getDisplayMetrics();
    return new Rect(0, 0, metrics.widthPixels, metrics.heightPixels);
  }

  /** The root views of the top activity and of its dialogs and popups, bottom first. */
  static List<View> showing() {
    List<View> showing = new ArrayList<>();
    ActivityRecord top = Task.front();
    if (top == null) return showing;
    Set<IBinder> tokens = new HashSet<>(Set.of(top.token));
    for (View root : all()) {
      if (!root.isAttachedToWindow() || !tokens.contains(owner(root))) continue;
      tokens.add(root.getWindowToken());
      if (root.getVisibility() != View.VISIBLE) continue;
      showing.add(
          params(root).type == LayoutParams.TYPE_BASE_APPLICATION ? 0 : showing.size(), root);
    }
    return showing;
  }

  /** The view's own parameters lose it when a dialog sets new ones. */
  private static IBinder owner(View root) {
    return Reflect.<LayoutParams>get(root.getViewRootImpl(), "mWindowAttributes").token;
  }

  /** Those that a finger can reach: the topmost that takes the focus, then any above it. */
  public static List<View> reachable() {
    List<View> showing = showing();
    int first = showing.size() - 1;
    while (first > 0 && has(showing.get(first), LayoutParams.FLAG_NOT_FOCUSABLE)) first--;
    return showing.subList(Math.max(first, 0), showing.size());
  }

  static View focused() {
    return focused;
  }

  /** The window that gets a touch at this place on the screen, or null. */
  static View at(List<View> showing, int x, int y) {
    for (int i = showing.size() - 1; i >= 0; i--) {
      View root = showing.get(i);
      if (has(root, LayoutParams.FLAG_NOT_TOUCHABLE)) continue;
      boolean modal =
          !has(root, LayoutParams.FLAG_NOT_FOCUSABLE | LayoutParams.FLAG_NOT_TOUCH_MODAL);
      if (modal || frame(root).contains(x, y)) return root;
    }
    return null;
  }

  static Rect frame(View root) {
    int[] corner = new int[2];
    root.getLocationOnScreen(corner);
    return new Rect(
        corner[0], corner[1], corner[0] + root.getWidth(), corner[1] + root.getHeight());
  }

  static boolean has(View root, int flags) {
    return (params(root).flags & flags) != 0;
  }

  static LayoutParams params(View root) {
    return (LayoutParams) root.getLayoutParams();
  }

  public static boolean awaitLayout() {
    return showing().stream().anyMatch(View::isLayoutRequested);
  }

  public static void refresh() {
    Surfaces.refresh();
    List<View> reachable = reachable();
    View now = reachable.isEmpty() ? null : reachable.get(0);
    // A window gets the focus only once it has been laid out.
    if (now != focused && (now == null || now.getWidth() > 0 || !now.isLayoutRequested())) {
      if (focused != null && focused.isAttachedToWindow())
        shadow(focused).callWindowFocusChanged(false);
      focused = now;
      if (now != null) shadow(now).callWindowFocusChanged(true);
    }
  }

  public static void removeAll() {
    for (View root : all()) {
      try {
        WindowManagerGlobal.getInstance().removeView(root, true);
      } catch (RuntimeException ofTheDead) {
        // On a phone the app would not have heard of it.
      }
    }
  }

  public static void resize() {
    for (View root : all()) {
      if (root.isAttachedToWindow()) shadow(root).callDispatchResized();
    }
  }

  /**
   * A window has no surface here, yet flings and pagers advance, and apps crash, only when drawn.
   */
  @Hook("android.view.ViewRootImpl#performDraw")
  public static Object draw(Call call) {
    View root = Reflect.get(call.self(), "mView");
    Reflect.<Rect>get(call.self(), "mDirty").setEmpty();
    if (root == null || !root.isDirty() || !showing().contains(root)) return false;
    if (thumbnail == null) {
      thumbnail = new Canvas(Bitmap.createBitmap(THUMBNAIL, THUMBNAIL, Bitmap.Config.ARGB_8888));
      float scale = (float) THUMBNAIL / Math.max(display().width(), display().height());
      thumbnail.scale(scale, scale);
    }
    Reflect.set(Reflect.get(root, "mAttachInfo"), "mDrawingTime", VirtualTime.uptime());
    Reflect.call(root.getViewTreeObserver(), "dispatchOnDraw");
    root.draw(thumbnail);
    if (!Options.DRAWS) thumbnail = null; // The canvas that does not draw keeps a list instead.
    return false;
  }

  /** Popups fit themselves into this. No bar or keyboard takes any of the display. */
  @Hook("android.view.View#getWindowVisibleDisplayFrame,getWindowDisplayFrame")
  public static Object visibleFrame(Call call) {
    call.<Rect>arg(0).set(display());
    return null;
  }

  /** Under a theme older than Material the popup is a row or two high, so it stays a dialog. */
  @Hook("com.android.internal.policy.DecorView#showContextMenuForChild")
  public static Object showContextMenu(Call call) {
    if (call.args.length == 1) return Call.PROCEED;
    ViewGroup decor = call.self();
    int[] wanted = {android.R.attr.overlapAnchor};
    TypedArray style =
        decor
            .getContext()
            .obtainStyledAttributes(null, wanted, android.R.attr.contextPopupMenuStyle, 0);
    boolean fits = style.getBoolean(0, false);
    style.recycle();
    return fits ? Call.PROCEED : decor.showContextMenuForChild(call.arg(0));
  }

  /**
   * Before Android 8 Robolectric only imitates drawing, and fails on what lies outside a bitmap.
   */
  @Hook(
      "org.robolectric.shadows.ShadowLegacyCanvas#drawRect,drawBitmap,drawText,drawPosText,drawTextOnPath")
  public static Object drawNothing(Call call) {
    return null;
  }

  /**
   * There are no system bars to draw behind, and the content would only go under the action bar.
   */
  @Hook("com.android.internal.policy.PhoneWindow#isEdgeToEdgeEnforced")
  public static Object isEdgeToEdge(Call call) {
    return false;
  }

  private static List<View> all() {
    return List.copyOf(Reflect.<List<View>>get(WindowManagerGlobal.getInstance(), "mViews"));
  }

  private static ShadowViewRootImpl shadow(View root) {
    return Shadow.extract(root.getViewRootImpl());
  }
}
