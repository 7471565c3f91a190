package reprose.system;

import android.graphics.Rect;
import java.util.List;
import java.util.function.Consumer;
import reprose.ui.Windows;

/** A screen of the system or of another app. It has no views: only a line of text and buttons. */
public record OtherScreen(String name, boolean isDialog, List<Item> items) {
  private static final int ROW_HEIGHT = 112;
  private static final int MARGIN = 64;

  /** A button, or a line of text if {@code action} is null. */
  public record Item(String id, String text, Consumer<ActivityRecord> action) {}

  public Rect bounds(Item item) {
    Rect display = Windows.display();
    int top = display.centerY() + (2 * items.indexOf(item) - items.size()) * ROW_HEIGHT / 2;
    return new Rect(MARGIN, top, display.right - MARGIN, top + ROW_HEIGHT);
  }

  public void tap(ActivityRecord record, int x, int y) {
    for (Item item : items) {
      if (item.action != null && bounds(item).contains(x, y)) item.action.accept(record);
    }
  }

  /** The permission dialog ignores the back key. */
  public void back(ActivityRecord record) {
    if (record == Notifications.shade()) Notifications.closeShade();
    else if (!isDialog) Task.cancel(record);
  }
}
