package reprose.system;

import android.graphics.Point;
import android.view.KeyEvent;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import reprose.ui.Gestures;
import reprose.ui.Keyboard;

/** Performs an input, given as the JSON of reprose's {@code Input}, and lets the app settle. */
final class Inputs {
  private Inputs() {}

  static void launch() {
    MainLoop.guard(Task::launch);
    MainLoop.settle();
  }

  static void perform(JsonObject input) throws IOException {
    String kind = input.get("input").getAsString();
    switch (kind) {
      case "tap" -> Gestures.tap(point(input, "at"));
      case "long-press" -> Gestures.longPress(point(input, "at"));
      case "double-tap" -> Gestures.doubleTap(point(input, "at"));
      case "swipe" -> Gestures.swipe(point(input, "from"), point(input, "to"));
      case "scroll" -> Gestures.scroll(point(input, "from"), point(input, "to"));
      case "drag" -> Gestures.drag(point(input, "from"), point(input, "to"));
      case "pinch" ->
          Gestures.pinch(
              point(input, "at"),
              input.get("from_span").getAsInt(),
              input.get("to_span").getAsInt());
      case "type" -> Keyboard.type(point(input, "at"), text(input, "text"));
      case "key" -> press(text(input, "key"));
      case "rotate" -> Phone.turn(text(input, "to").equals("landscape"));
      case "home", "kill" -> Task.home();
      case "launch" -> MainLoop.guard(Task::launch);
      case "wait" -> MainLoop.pass(input.get("millis").getAsLong());
      case "set" -> input.getAsJsonObject("setting").entrySet().forEach(Inputs::set);
      case "push-file" ->
          Storage.push(
              text(input, "path"), text(input, "contents").getBytes(StandardCharsets.UTF_8));
      default -> throw new IllegalArgumentException("unknown input " + kind);
    }
    if (!kind.equals("wait")) MainLoop.settle();
    if (kind.equals("kill")) MainLoop.guard(AppProcess::kill);
  }

  private static void set(Map.Entry<String, JsonElement> setting) {
    JsonElement value = setting.getValue();
    switch (setting.getKey()) {
      case "airplane-mode" -> Phone.setAirplaneMode(value.getAsBoolean());
      case "dark-mode" -> Phone.setDarkMode(value.getAsBoolean());
      case "language" -> Phone.setLanguage(value.getAsString());
      default -> throw new IllegalArgumentException("unknown setting " + setting.getKey());
    }
  }

  private static void press(String key) {
    switch (key) {
      case "back" -> Keyboard.press(KeyEvent.KEYCODE_BACK);
      case "menu" -> Keyboard.press(KeyEvent.KEYCODE_MENU);
      case "enter" -> Keyboard.press(KeyEvent.KEYCODE_ENTER);
      case "notifications" -> Notifications.openShade();
      default -> throw new IllegalArgumentException("unknown key " + key);
    }
  }

  private static String text(JsonObject input, String name) {
    return input.get(name).getAsString();
  }

  private static Point point(JsonObject input, String name) {
    JsonObject point = input.getAsJsonObject(name);
    return new Point(point.get("x").getAsInt(), point.get("y").getAsInt());
  }
}
