package reprose.capture;

import android.app.Activity;
import android.app.Application;
import android.content.res.Configuration;
import android.content.res.Resources;
import android.graphics.Rect;
import android.os.Build;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.InputType;
import android.text.TextWatcher;
import android.text.method.PasswordTransformationMethod;
import android.view.KeyEvent;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewConfiguration;
import android.view.ViewGroup;
import android.view.Window;
import android.widget.AbsListView;
import android.widget.AdapterView;
import android.widget.Button;
import android.widget.EditText;
import android.widget.TextView;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps the user's last events, and writes them with a crash as a trace for {@code reprose
 * minimize}. Call {@code Capture.install(this)} in {@code Application.onCreate}. It is one file
 * without dependencies, so that it can be copied into an app.
 */
public final class Capture {
  private static final int MOST_EVENTS = 500;
  private static final int MOST_FILES = 10;
  private static final int MOST_FRAMES = 30;
  private static final int LONGEST_TEXT = 5000;
  private static final List<String> STOCK_IDS =
      Arrays.asList("button1", "button2", "button3", "title", "text1", "text2", "icon");

  private static final ArrayDeque<String> events = new ArrayDeque<>();
  private static final Set<View> watched =
      Collections.newSetFromMap(new WeakHashMap<View, Boolean>());
  private static File folder;
  private static boolean keepsText;

  private Capture() {}

  /** Keeps only the shape of typed text: its length, digits, line breaks and non-ASCII letters. */
  public static void install(Application app) {
    install(app, false);
  }

  /** With {@code keepText}, typed text is kept as it is, but for passwords. */
  public static void install(Application app, boolean keepText) {
    keepsText = keepText;
    folder = new File(app.getFilesDir(), "reprose");
    app.registerActivityLifecycleCallbacks(
        proxy(Application.ActivityLifecycleCallbacks.class, new Lifecycle()));
    Thread.UncaughtExceptionHandler next = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, crash) -> {
          try {
            save(crash);
          } catch (IOException | RuntimeException ignored) {
            // The app's own crash must be the one that is reported.
          } finally {
            if (next != null) next.uncaughtException(thread, crash);
          }
        });
  }

  /** The trace so far, for a crash reporter to attach. {@code crash} may be null. */
  public static String trace(Throwable crash) {
    StringBuilder text = new StringBuilder("# reprose steps, format 1\n");
    text.append("# android api ").append(Build.VERSION.SDK_INT).append('\n');
    if (crash != null) {
      for (int depth = 0; depth < MOST_FRAMES && crash.getCause() != null; depth++)
        crash = crash.getCause();
      text.append("# crash: ").append(crash.getClass().getName());
      StackTraceElement[] frames = crash.getStackTrace();
      for (int i = 0; i < frames.length && i < MOST_FRAMES; i++) {
        text.append(" at ")
            .append(frames[i].getClassName())
            .append('.')
            .append(frames[i].getMethodName());
      }
      text.append('\n');
    }
    synchronized (events) {
      for (String event : events) text.append(event).append('\n');
    }
    return text.toString();
  }

  /** Writes the trace to {@code files/reprose/}, as happens by itself at a crash. */
  public static File save(Throwable crash) throws IOException {
    folder.mkdirs();
    File[] old = folder.listFiles();
    if (old != null && old.length >= MOST_FILES) Collections.min(Arrays.asList(old)).delete();
    File file = new File(folder, "crash-" + System.currentTimeMillis() + ".steps");
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(trace(crash).getBytes("UTF-8"));
    }
    return file;
  }

  private static void add(String event) {
    synchronized (events) {
      if (events.size() == MOST_EVENTS) events.removeFirst();
      events.addLast(event);
    }
  }

  private static void addTyping(EditText field) {
    String name = name(field);
    String text = field.getText().toString();
    text = text.substring(0, Math.min(text.length(), LONGEST_TEXT));
    synchronized (events) {
      String last = events.isEmpty() ? "" : events.getLast();
      if (last.equals("tap " + name) || last.endsWith("\" into " + name)) events.removeLast();
      add(
          "type "
              + quoted(isPassword(field) ? "password" : keepsText ? text : shape(text))
              + " into "
              + name);
    }
  }

  private static boolean isPassword(EditText field) {
    int kind = field.getInputType() & (InputType.TYPE_MASK_CLASS | InputType.TYPE_MASK_VARIATION);
    return field.getTransformationMethod() instanceof PasswordTransformationMethod
        || kind == (InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_PASSWORD)
        || kind == (InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_VISIBLE_PASSWORD)
        || kind == (InputType.TYPE_CLASS_TEXT | InputType.TYPE_TEXT_VARIATION_WEB_PASSWORD)
        || kind == (InputType.TYPE_CLASS_NUMBER | InputType.TYPE_NUMBER_VARIATION_PASSWORD);
  }

  private static String shape(String text) {
    StringBuilder shape = new StringBuilder();
    for (char letter : text.toCharArray()) {
      if (Character.isHighSurrogate(letter)) shape.append("\uD83D\uDE00");
      else if (letter < 128)
        shape.append(letter == '\n' ? '\n' : Character.isDigit(letter) ? '9' : 'a');
      else if (!Character.isLowSurrogate(letter)) shape.append('\u00e9');
    }
    return shape.toString();
  }

  private static String quoted(CharSequence text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char letter : text.toString().toCharArray()) {
      if (letter == '"' || letter == '\\') quoted.append('\\').append(letter);
      else if (letter == '\n') quoted.append("\\n");
      else quoted.append(letter < ' ' ? ' ' : letter);
    }
    return quoted.append('"').toString();
  }

  /** A row goes by its number and never by its words, which may be the user's own. */
  private static String name(View view) {
    String id = id(view);
    for (View row = view; row.getParent() instanceof View; row = (View) row.getParent()) {
      int position = position(row);
      if (position < 0) continue;
      TextView label = firstLabel(row);
      if (row.getClass().getName().contains("MenuItemView") && label != null)
        return "text=" + quoted(label.getText());
      String list = id((View) row.getParent());
      String part =
          row == view ? "" : id != null ? "id=" + id + " " : "class=" + simpleName(view) + " ";
      return part + "row=" + (position + 1) + (list == null ? "" : " list=" + list);
    }
    if (id != null && !STOCK_IDS.contains(id)) return "id=" + id;
    if (view instanceof Button) return "text=" + quoted(((Button) view).getText());
    if (view.getContentDescription() != null)
      return "description=" + quoted(view.getContentDescription());
    CharSequence hint = view instanceof EditText ? ((EditText) view).getHint() : null;
    return hint != null
        ? "hint=" + quoted(hint)
        : id != null ? "id=" + id : "class=" + simpleName(view);
  }

  private static String simpleName(View view) {
    String name = view.getClass().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private static String id(View view) {
    try {
      // An id without a package was generated.
      return view.getId() >>> 24 == 0 || view.getId() == View.NO_ID
          ? null
          : view.getResources().getResourceEntryName(view.getId());
    } catch (Resources.NotFoundException unnamed) {
      return null;
    }
  }

  /** Its place in the data of the list that is its parent, or -1. */
  private static int position(View row) {
    ViewGroup parent = (ViewGroup) row.getParent();
    if (parent instanceof AbsListView) return ((AbsListView) parent).getPositionForView(row);
    for (Class<?> type = parent.getClass(); type != null; type = type.getSuperclass()) {
      if (!type.getName().endsWith(".RecyclerView")) continue;
      try {
        return (Integer) type.getMethod("getChildAdapterPosition", View.class).invoke(parent, row);
      } catch (ReflectiveOperationException renamed) {
        return parent.indexOfChild(row);
      }
    }
    return -1;
  }

  private static TextView firstLabel(View view) {
    if (view instanceof TextView && ((TextView) view).length() > 0) return (TextView) view;
    for (View child : children(view)) {
      TextView label = firstLabel(child);
      if (label != null) return label;
    }
    return null;
  }

  private static List<View> children(View view) {
    List<View> children = new ArrayList<>();
    int count = view instanceof ViewGroup ? ((ViewGroup) view).getChildCount() : 0;
    for (int i = 0; i < count; i++) children.add(((ViewGroup) view).getChildAt(i));
    return children;
  }

  /** The topmost view that takes a touch at this place of the window. */
  private static View target(View view, int x, int y) {
    Rect shown = new Rect();
    if (view.getVisibility() != View.VISIBLE
        || !view.getGlobalVisibleRect(shown)
        || !shown.contains(x, y)) return null;
    List<View> children = children(view);
    Collections.reverse(children);
    for (View child : children) {
      View target = target(child, x, y);
      if (target != null) return target;
    }
    boolean isRow = view.getParent() instanceof AbsListView;
    return isRow || (view.isClickable() || view.isLongClickable()) && !(view instanceof AbsListView)
        ? view
        : null;
  }

  /** Finds windows and fields that have appeared. Only activities announce theirs. */
  private static void watchWindows() {
    try {
      Class<?> manager = Class.forName("android.view.WindowManagerGlobal");
      Object roots = field(manager.getMethod("getInstance").invoke(null), "mViews");
      for (Object root : new ArrayList<>((List<?>) roots)) {
        Object window =
            field(root, Build.VERSION.SDK_INT >= Build.VERSION_CODES.N ? "mWindow" : "this$0");
        if (window instanceof Window) watch((Window) window);
        watchViews((View) root, !(window instanceof Window));
      }
    } catch (ReflectiveOperationException | RuntimeException hidden) {
      // Without these, dialogs and menus are not recorded, but the app runs on.
    }
  }

  private static Object field(Object owner, String name) throws IllegalAccessException {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (NoSuchFieldException absent) {
      return null;
    }
  }

  private static void watch(Window window) {
    Window.Callback inner = window.getCallback();
    if (inner != null && !Proxy.isProxyClass(inner.getClass())) {
      window.setCallback(proxy(Window.Callback.class, new Touches(window, inner)));
    }
  }

  /** A popup has no callback for its touches, so its list is asked for its clicks. */
  private static void watchViews(View view, boolean isPopup) {
    if (view instanceof EditText && watched.add(view)) {
      ((EditText) view).addTextChangedListener(new Typing((EditText) view));
    } else if (view instanceof AbsListView && isPopup && watched.add(view)) {
      AdapterView.OnItemClickListener inner = ((AbsListView) view).getOnItemClickListener();
      ((AbsListView) view)
          .setOnItemClickListener(
              (list, row, position, id) -> {
                add(
                    "tap "
                        + (row == null || row.getParent() == null
                            ? "row=" + (position + 1)
                            : name(row)));
                if (inner != null) inner.onItemClick(list, row, position, id);
                watchSoon();
              });
    }
    for (View child : children(view)) watchViews(child, isPopup);
  }

  private static void watchSoon() {
    new Handler(Looper.getMainLooper()).post(Capture::watchWindows);
  }

  /** These interfaces gain methods with each version of Android. */
  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Capture.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static final class Lifecycle implements InvocationHandler {
    private int started;
    private boolean isAway;
    private int orientation = Configuration.ORIENTATION_PORTRAIT;

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments)
        throws ReflectiveOperationException {
      if (method.getDeclaringClass() == Object.class) {
        return method.getName().equals("equals")
            ? proxy == arguments[0]
            : method.invoke(this, arguments);
      }
      Activity activity = (Activity) arguments[0];
      String change = method.getName();
      int now = activity.getResources().getConfiguration().orientation;
      if (now != orientation
          && (change.equals("onActivityCreated") || change.equals("onActivityResumed"))) {
        orientation = now;
        add(now == Configuration.ORIENTATION_LANDSCAPE ? "rotate landscape" : "rotate portrait");
      }
      if (change.equals("onActivityStarted")) {
        started++;
        if (isAway) add("launch");
        isAway = false;
      } else if (change.equals("onActivityStopped")
          && --started == 0
          && !activity.isChangingConfigurations()) {
        isAway = true;
        if (!activity.isFinishing()) add("home");
      } else if (change.equals("onActivityResumed")) {
        watch(activity.getWindow());
        watchSoon();
      }
      return null;
    }
  }

  /** Records before the app acts, so that the event which crashes it is in the trace. */
  private static final class Touches implements InvocationHandler {
    private static Object lastSeen;
    private final Window window;
    private final Window.Callback inner;
    private final Handler timer = new Handler(Looper.getMainLooper());
    private final Runnable longPress = () -> finish("long-press");
    private View target;
    private float downX;
    private float downY;

    Touches(Window window, Window.Callback inner) {
      this.window = window;
      this.inner = inner;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      Object argument = arguments == null ? null : arguments[0];
      // A library may have wrapped this callback, and we that one again.
      boolean isOutermost = argument != lastSeen;
      Object outer = lastSeen;
      lastSeen = argument;
      try {
        if (isOutermost) observe(method.getName(), argument);
        return method.invoke(inner, arguments);
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      } finally {
        lastSeen = outer;
      }
    }

    private void observe(String method, Object argument) {
      if (method.equals("dispatchTouchEvent")) {
        touch((MotionEvent) argument);
      } else if (method.equals("dispatchKeyEvent")
          && ((KeyEvent) argument).getAction() == KeyEvent.ACTION_UP) {
        int key = ((KeyEvent) argument).getKeyCode();
        if (key == KeyEvent.KEYCODE_BACK || key == KeyEvent.KEYCODE_MENU)
          add(key == KeyEvent.KEYCODE_BACK ? "back" : "menu");
      } else if (method.equals("onWindowFocusChanged")) {
        watchSoon();
      }
    }

    private void touch(MotionEvent event) {
      float across = event.getX() - downX;
      float down = event.getY() - downY;
      boolean hasMoved =
          Math.hypot(across, down)
              > ViewConfiguration.get(window.getContext()).getScaledTouchSlop();
      if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
        downX = event.getX();
        downY = event.getY();
        target = target(window.getDecorView(), (int) downX, (int) downY);
        boolean isHoldable =
            target != null
                && (target.isLongClickable()
                    || target.getParent() instanceof AbsListView
                        && ((View) target.getParent()).isLongClickable());
        if (isHoldable) timer.postDelayed(longPress, ViewConfiguration.getLongPressTimeout() - 20);
        watchViews(window.getDecorView(), false);
      } else if (event.getActionMasked() == MotionEvent.ACTION_UP) {
        if (!hasMoved) finish("tap");
        else if (Math.abs(across) > Math.abs(down)) add(across > 0 ? "swipe right" : "swipe left");
        else add(down > 0 ? "scroll up" : "scroll down");
        finish(null);
        watchSoon();
      } else if (hasMoved || event.getActionMasked() == MotionEvent.ACTION_CANCEL) {
        finish(null);
      }
    }

    private void finish(String touch) {
      timer.removeCallbacks(longPress);
      if (touch != null && target != null) add(touch + " " + name(target));
      target = null;
    }
  }

  private static final class Typing implements TextWatcher {
    private final WeakReference<EditText> field;

    Typing(EditText field) {
      this.field = new WeakReference<>(field);
    }

    @Override
    public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

    /** Before any watcher's {@code afterTextChanged}, where apps act on the text. */
    @Override
    public void onTextChanged(CharSequence text, int start, int before, int count) {
      EditText typedInto = field.get();
      if (typedInto != null && typedInto.hasFocus()) addTyping(typedInto);
    }

    @Override
    public void afterTextChanged(Editable text) {}
  }
}
