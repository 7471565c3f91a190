package reprose.ui;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.PixelFormat;
import android.graphics.Rect;
import android.graphics.SurfaceTexture;
import android.opengl.GLSurfaceView;
import android.os.SystemClock;
import android.view.Surface;
import android.view.SurfaceHolder;
import android.view.SurfaceView;
import android.view.TextureView;
import android.view.View;
import android.widget.VideoView;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowSurfaceView.FakeSurfaceHolder;
import reprose.boot.AppThreads;
import reprose.boot.Call;
import reprose.boot.Hook;

/** Gives a view its surface while it shows. What is drawn there is thrown away. */
public final class Surfaces {
  private static final String HOLDER =
      "org.robolectric.shadows.ShadowSurfaceView$FakeSurfaceHolder#";
  private static final long FRAME_MILLIS = 50;
  private static final List<Owner> owners = new CopyOnWriteArrayList<>();

  private static final class Owner {
    final View view;
    FakeSurfaceHolder holder;
    Surface surface;
    SurfaceTexture texture;

    /** Empty while it has no surface. */
    volatile Rect frame = new Rect();

    Owner(View view) {
      this.view = view;
    }
  }

  private Surfaces() {}

  static void prepare() {
    owners.clear();
  }

  /** OpenGL is native code, and Robolectric plays a video view's part. */
  @Hook(
      value = {
        "android.view.SurfaceView#getHolder",
        "android.view.TextureView#setSurfaceTextureListener"
      },
      after = true)
  public static void watch(Call call) {
    View view = call.self();
    if (view instanceof GLSurfaceView || view instanceof VideoView || owner(view) != null) return;
    Owner owner = new Owner(view);
    if (call.result instanceof FakeSurfaceHolder holder) owner.holder = holder;
    owners.add(owner);
  }

  static void refresh() {
    for (Owner owner : owners) {
      View view = owner.view;
      boolean shows = view.isAttachedToWindow() && view.isShown();
      Rect now = shows ? new Rect(0, 0, view.getWidth(), view.getHeight()) : new Rect();
      Rect before = owner.frame;
      if (now.equals(before) || now.isEmpty() && before.isEmpty()) continue;
      owner.frame = now;
      if (view instanceof SurfaceView) tellHolder(owner, before, now);
      else tellListener(owner, before, now);
    }
  }

  private static void tellHolder(Owner owner, Rect before, Rect now) {
    for (SurfaceHolder.Callback callback : List.copyOf(owner.holder.getCallbacks())) {
      if (before.isEmpty()) callback.surfaceCreated(owner.holder);
      if (now.isEmpty()) callback.surfaceDestroyed(owner.holder);
      else callback.surfaceChanged(owner.holder, PixelFormat.RGB_565, now.width(), now.height());
    }
  }

  private static void tellListener(Owner owner, Rect before, Rect now) {
    TextureView.SurfaceTextureListener listener =
        ((TextureView) owner.view).getSurfaceTextureListener();
    if (owner.texture == null) owner.texture = new SurfaceTexture(0);
    if (listener == null) return;
    if (before.isEmpty())
      listener.onSurfaceTextureAvailable(owner.texture, now.width(), now.height());
    else if (now.isEmpty()) listener.onSurfaceTextureDestroyed(owner.texture);
    else listener.onSurfaceTextureSizeChanged(owner.texture, now.width(), now.height());
  }

  @Hook("android.view.TextureView#getSurfaceTexture,isAvailable")
  public static Object texture(Call call) {
    Owner owner = owner(call.self());
    SurfaceTexture texture = owner == null || owner.frame.isEmpty() ? null : owner.texture;
    return call.method.equals("isAvailable") ? texture != null : texture;
  }

  @Hook(HOLDER + "getSurface,getSurfaceFrame,lockCanvas")
  public static synchronized Object ofHolder(Call call) {
    Owner owner = owner(call.self());
    if (owner == null) return Call.PROCEED;
    if (call.method.equals("getSurfaceFrame")) return owner.frame;
    if (call.method.equals("lockCanvas")) {
      return owner.frame.isEmpty()
          ? null
          : new Canvas(Bitmap.createBitmap(1, 1, Bitmap.Config.ARGB_8888));
    }
    if (owner.surface == null) owner.surface = Shadow.newInstanceOf(Surface.class);
    return owner.surface;
  }

  /** A game's loop has no other brake than the display. */
  @Hook(HOLDER + "unlockCanvasAndPost")
  public static void awaitFrame(Call call) {
    if (!AppThreads.onMain()) SystemClock.sleep(FRAME_MILLIS);
  }

  @Hook("android.view.Surface#isValid")
  public static Object isValid(Call call) {
    Owner owner = owner(call.self());
    return owner == null ? Call.PROCEED : !owner.frame.isEmpty();
  }

  private static Owner owner(Object part) {
    for (Owner owner : owners) {
      if (owner.view == part || owner.holder == part || owner.surface == part) return owner;
    }
    return null;
  }
}
