package reprose.ui;

import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.graphics.Rect;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import com.google.gson.JsonObject;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import reprose.host.Options;
import reprose.system.ActivityRecord;
import reprose.system.OtherScreen;
import reprose.system.Task;

/** Draws the windows to a PNG. There are no system bars, and no shadows of elevation. */
public final class Screenshot {
  private static final int DIM = 0x88000000;
  private static final int TEXT_SIZE = 24;

  private Screenshot() {}

  public static JsonObject take() {
    JsonObject reply = new JsonObject();
    if (!Options.DRAWS) return reply;
    Rect display = Windows.display();
    Bitmap bitmap = Bitmap.createBitmap(display.width(), display.height(), Bitmap.Config.ARGB_8888);
    try {
      draw(new Canvas(bitmap));
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      bitmap.compress(Bitmap.CompressFormat.PNG, 100, png);
      reply.addProperty("png", HexFormat.of().formatHex(png.toByteArray()));
    } catch (RuntimeException undrawable) {
      undrawable.printStackTrace();
    }
    bitmap.recycle();
    return reply;
  }

  private static void draw(Canvas canvas) {
    canvas.drawColor(Color.BLACK);
    ActivityRecord top = Task.front();
    if (top != null && top.other != null) drawOther(canvas, top.other);
    for (View root : Windows.showing()) {
      if (Windows.has(root, LayoutParams.FLAG_DIM_BEHIND)) canvas.drawColor(DIM);
      Rect frame = Windows.frame(root);
      int saved = canvas.save();
      canvas.clipRect(frame);
      canvas.translate(frame.left, frame.top);
      root.draw(canvas);
      canvas.restoreToCount(saved);
    }
  }

  private static void drawOther(Canvas canvas, OtherScreen other) {
    Paint paint = new Paint(Paint.ANTI_ALIAS_FLAG);
    paint.setColor(Color.WHITE);
    paint.setTextSize(TEXT_SIZE);
    canvas.drawText(other.name(), TEXT_SIZE, 2 * TEXT_SIZE, paint);
    for (OtherScreen.Item item : other.items()) {
      canvas.drawText(item.text(), other.bounds(item).left, other.bounds(item).centerY(), paint);
    }
  }
}
