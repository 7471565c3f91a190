package reprose.ui;

import android.content.Context;
import android.os.Looper;
import android.view.View;
import android.view.ViewGroup;
import android.widget.LinearLayout;
import android.widget.TextView;
import android.widget.Toast;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.shadows.ShadowToast;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;

/** Notes the text of toasts, and brings back the ways in which making one fails on a phone. */
public final class Toasts {
  private static final List<String> shown = new ArrayList<>();

  private Toasts() {}

  /** Those since the last call. */
  public static synchronized List<String> take() {
    List<String> texts = List.copyOf(shown);
    shown.clear();
    return texts;
  }

  @Hook("android.widget.Toast#makeText")
  public static void make(Call call) {
    if (call.args[0] == null)
      throw Failures.asAndroid(new NullPointerException("the context of a toast is null"));
    if (Looper.myLooper() == null) {
      throw Failures.asAndroid(
          new RuntimeException("Can't toast on a thread that has not called Looper.prepare()"));
    }
    if (call.args[1] == null) call.args[1] = "";
  }

  /** Apps restyle the view of a plain toast, which Robolectric leaves null. */
  @Hook(value = "android.widget.Toast#makeText", after = true)
  public static void giveView(Call call) {
    Context context = call.<Context>arg(0).getApplicationContext();
    ViewGroup frame = new LinearLayout(context);
    TextView message = new TextView(context);
    message.setId(android.R.id.message);
    frame.addView(message);
    setView((Toast) call.result, frame);
  }

  @Hook(value = "android.widget.Toast#show", after = true)
  @SuppressWarnings("deprecation")
  public static synchronized void show(Call call) {
    String text = ShadowToast.getTextOfLatestToast();
    shown.add(text == null ? textIn(call.<Toast>self().getView()) : text);
  }

  @SuppressWarnings("deprecation")
  private static void setView(Toast toast, View view) {
    toast.setView(view);
  }

  private static String textIn(View view) {
    if (view instanceof TextView text) return text.getText().toString();
    StringBuilder all = new StringBuilder();
    if (view instanceof ViewGroup group) {
      for (int i = 0; i < group.getChildCount(); i++)
        all.append(' ').append(textIn(group.getChildAt(i)));
    }
    return all.toString().trim();
  }
}
