package reprose.ui;

import android.content.res.Resources;
import android.graphics.drawable.Drawable;
import android.graphics.drawable.LayerDrawable;
import android.util.TypedValue;
import android.view.View;
import android.widget.ImageView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.system.AppProcess;
import reprose.system.Reflect;

/**
 * Which resource the picture in a view came from. A drawable does not know, so loading is watched.
 */
public final class Icons {
  private static final int APP_PACKAGE_ID = 0x7f;

  /** By drawable, and by its constant state, from which copies are made. */
  private static final Map<Object, Integer> origins =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Icons() {}

  @Hook(
      value = {
        "android.content.res.Resources#loadDrawable",
        "android.content.res.ResourcesImpl#loadDrawable"
      },
      after = true)
  public static void loaded(Call call) {
    TypedValue value = call.first(TypedValue.class);
    if (!(call.result instanceof Drawable drawable) || value.type != TypedValue.TYPE_STRING) return;
    int id = value.resourceId != 0 ? value.resourceId : call.first(Integer.class);
    origins.put(drawable, id);
    if (drawable.getConstantState() != null) origins.put(drawable.getConstantState(), id);
  }

  static String name(View view) {
    List<Drawable> pictures = new ArrayList<>();
    if (view instanceof ImageView image) pictures.add(image.getDrawable());
    if (view instanceof TextView text) Collections.addAll(pictures, text.getCompoundDrawables());
    Integer id = null;
    for (Drawable picture : pictures) id = id == null ? origin(picture) : id;
    boolean bare =
        view instanceof TextView text
            ? text.length() == 0 && !text.onCheckIsTextEditor()
            : view instanceof ImageView;
    if (id == null && bare) {
      id = origin(view.getBackground());
      if (id != null && id >>> 24 != APP_PACKAGE_ID) return null;
    }
    try {
      return id == null ? null : AppProcess.application().getResources().getResourceEntryName(id);
    } catch (Resources.NotFoundException ofAnotherPackage) {
      return null;
    }
  }

  private static Integer origin(Drawable drawable) {
    if (drawable == null) return null;
    Integer id = origins.get(drawable);
    if (id == null) id = origins.get(drawable.getConstantState());
    if (id != null) return id;
    if (drawable instanceof LayerDrawable layers && layers.getNumberOfLayers() > 0) {
      return origin(layers.getDrawable(layers.getNumberOfLayers() - 1));
    }
    if (Reflect.has(drawable, "mDrawable")) return origin(Reflect.get(drawable, "mDrawable"));
    return drawable.getCurrent() == drawable ? null : origin(drawable.getCurrent());
  }
}
