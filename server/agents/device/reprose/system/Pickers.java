package reprose.system;

import android.content.Intent;
import java.util.List;

/** What the screens of other apps offer. */
final class Pickers {
  private Pickers() {}

  static List<OtherScreen.Item> choices(Intent request) {
    return List.of();
  }
}
