package reprose.ui;

import android.R;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Compose does not number the rows of a lazy list. They are counted while the list is at its start,
 * and after that from a row that was numbered at the last look.
 */
final class LazyRows {
  /** By the list's id, then by the row's. */
  private static final Map<Integer, Map<Integer, Integer>> lists = new HashMap<>();

  private LazyRows() {}

  static void prepare() {
    lists.clear();
  }

  static void count(ComposeNode list) {
    List<ComposeNode> rows = list.nodes().toList();
    Map<Integer, Integer> before = lists.getOrDefault(list.id, Map.of());
    boolean isScrolled =
        list.can(R.id.accessibilityActionScrollUp) || list.can(R.id.accessibilityActionScrollLeft);
    Integer first = isScrolled ? null : 0;
    for (int at = 0; first == null && at < rows.size(); at++) {
      if (before.containsKey(rows.get(at).id)) first = before.get(rows.get(at).id) - at;
    }
    Map<Integer, Integer> now = new HashMap<>();
    for (int at = 0; first != null && at < rows.size(); at++) now.put(rows.get(at).id, first + at);
    lists.put(list.id, now);
  }

  /** Null if it is no row, or the list has jumped. */
  static Integer number(ComposeNode node) {
    return lists.getOrDefault(node.parent.id, Map.of()).get(node.id);
  }
}
