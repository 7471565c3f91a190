package reprose.ui;

import android.graphics.Point;
import android.graphics.Rect;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;

/** The JSON of reprose's {@code Widget}, which leaves out what has its default. */
final class WidgetJson {
  final JsonObject object = new JsonObject();

  static JsonObject bounds(Rect rect) {
    JsonObject json = new JsonObject();
    json.addProperty("left", rect.left);
    json.addProperty("top", rect.top);
    json.addProperty("right", rect.right);
    json.addProperty("bottom", rect.bottom);
    return json;
  }

  static JsonArray strings(List<String> strings) {
    JsonArray array = new JsonArray();
    strings.forEach(array::add);
    return array;
  }

  void point(String name, Point point) {
    if (point == null) return;
    JsonObject json = new JsonObject();
    json.addProperty("x", point.x);
    json.addProperty("y", point.y);
    object.add(name, json);
  }

  void text(String name, CharSequence value) {
    if (value != null && value.length() > 0) object.addProperty(name, value.toString());
  }

  void number(String name, Object value) {
    if (value instanceof Integer number && number >= 0) object.addProperty(name, number);
  }

  void flag(String name, boolean value) {
    if (value) object.addProperty(name, true);
  }
}
