package reprose.ui;

import android.graphics.Rect;
import android.os.Bundle;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityNodeProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import reprose.host.AppClasses;
import reprose.host.Options;
import reprose.system.Reflect;

/**
 * A node of Compose's semantics tree, as Compose hands it to accessibility services. That way in is
 * the same for every version of Compose, and no shrinker can rename it.
 */
public final class ComposeNode {
  private static final String TEST_TAG = "androidx.compose.ui.semantics.testTag";
  private static final String ROLE = "AccessibilityNodeInfo.roleDescription";

  /** Compose hands out the role and the description of a merging node as children from here up. */
  private static final int FIRST_STAND_IN = 1_000_000_000;

  public final AccessibilityNodeInfo info;
  public final Rect bounds = new Rect();
  public String className;
  public String text;
  public String description;

  final int id;
  final ComposeNode parent;

  /** Each is a node, or a view that Compose holds. */
  final List<Object> children = new ArrayList<>();

  String label;
  boolean namesItsRole;

  private final View host;

  private ComposeNode(View host, int id, AccessibilityNodeInfo info, ComposeNode parent) {
    this.host = host;
    this.id = id;
    this.info = info;
    this.parent = parent;
    info.getBoundsInScreen(bounds);
    className = String.valueOf(info.getClassName());
    text = string(info.getText());
    description = string(info.getContentDescription());
    namesItsRole = info.getExtras().containsKey(ROLE);
    for (int index = 0; index < info.getChildCount(); index++) addChild(info.getChildId(index));
    if (acts()) takeNameFromInside();
  }

  /** Compose's own rules keep this method from being renamed. */
  static boolean isHost(View view) {
    return view instanceof ViewGroup
        && !AppClasses.declarer(view.getClass(), "findViewByAccessibilityIdTraversal").isEmpty();
  }

  /** Null unless Compose draws in this view. */
  public static ComposeNode root(View view) {
    return isHost(view) ? read(view, AccessibilityNodeProvider.HOST_VIEW_ID, null) : null;
  }

  private static ComposeNode read(View host, int id, ComposeNode parent) {
    AccessibilityNodeProvider provider = host.getAccessibilityNodeProvider();
    AccessibilityNodeInfo info = provider == null ? null : provider.createAccessibilityNodeInfo(id);
    return info == null ? null : new ComposeNode(host, id, info, parent);
  }

  /** Every node below this one, each before its children and after those that it covers. */
  public Stream<ComposeNode> descendants() {
    return nodes().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
  }

  public boolean isField() {
    return className.endsWith(".EditText");
  }

  /** Compose does not call a chosen tab or radio button clickable, nor a slider. */
  public boolean acts() {
    return info.isClickable()
        || info.isLongClickable()
        || info.isCheckable()
        || namesItsRole
        || isField()
        || className.endsWith(".SeekBar");
  }

  /** Focuses the field and replaces its text, as Compose's test library does. */
  public void setText(String replacement) {
    AccessibilityNodeProvider provider = host.getAccessibilityNodeProvider();
    if (!info.isFocused() && !provider.performAction(id, AccessibilityNodeInfo.ACTION_FOCUS, null))
      provider.performAction(id, AccessibilityNodeInfo.ACTION_CLICK, null);
    Bundle arguments = new Bundle();
    arguments.putCharSequence(
        AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, replacement);
    provider.performAction(id, AccessibilityNodeInfo.ACTION_SET_TEXT, arguments);
  }

  String testTag() {
    if (Options.API >= 26 && info.getAvailableExtraData().contains(TEST_TAG)) {
      host.getAccessibilityNodeProvider()
          .addExtraDataToAccessibilityNodeInfo(id, info, TEST_TAG, new Bundle());
      return string(info.getExtras().getCharSequence(TEST_TAG));
    }
    return info.getViewIdResourceName();
  }

  boolean can(int action) {
    return info.getActionList().stream().anyMatch(each -> each.getId() == action);
  }

  boolean isInside(ComposeNode ancestor) {
    return this == ancestor || parent != null && parent.isInside(ancestor);
  }

  Stream<ComposeNode> nodes() {
    return children.stream().filter(ComposeNode.class::isInstance).map(ComposeNode.class::cast);
  }

  private void addChild(long both) {
    int viewId = (int) both;
    if (viewId != host.getAccessibilityViewId()) {
      View held = find(host, viewId);
      if (held != null) children.add(held);
      return;
    }
    ComposeNode child = read(host, (int) (both >> Integer.SIZE), this);
    if (child == null) return;
    if (child.id < FIRST_STAND_IN) {
      children.add(child);
    } else if (child.description != null) {
      description = child.description;
    } else {
      className = child.className;
      namesItsRole |= child.namesItsRole;
    }
  }

  /** A button's one text or icon is its name, and a field's first text is its label. */
  private void takeNameFromInside() {
    List<ComposeNode> texts = plainParts().filter(part -> part.text != null).toList();
    List<ComposeNode> icons = plainParts().filter(part -> part.description != null).toList();
    ComposeNode name = null;
    if (isField() && !texts.isEmpty()) {
      name = texts.get(0);
      label = name.text;
    } else if (text == null && texts.size() == 1) {
      name = texts.get(0);
      text = name.text;
    } else if (description == null && texts.isEmpty() && icons.size() == 1) {
      name = icons.get(0);
      description = name.description;
    }
    if (name != null && name.children.isEmpty()) name.parent.children.remove(name);
  }

  private Stream<ComposeNode> plainParts() {
    return nodes()
        .filter(child -> !child.acts() && !child.info.isScrollable())
        .flatMap(child -> Stream.concat(Stream.of(child), child.plainParts()));
  }

  private static View find(View view, int accessibilityId) {
    if (Reflect.<Integer>get(view, "mAccessibilityViewId") == accessibilityId) return view;
    View found = null;
    if (view instanceof ViewGroup group) {
      for (int i = 0; found == null && i < group.getChildCount(); i++)
        found = find(group.getChildAt(i), accessibilityId);
    }
    return found;
  }

  private static String string(CharSequence text) {
    return text == null || text.length() == 0 ? null : text.toString();
  }
}
