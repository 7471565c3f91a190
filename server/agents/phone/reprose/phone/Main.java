package reprose.phone;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.os.HandlerThread;
import android.os.Looper;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * Runs on a phone under app_process, as the shell's user, and answers a line of JSON for each that
 * it reads. It opens no socket, and ends with its input.
 */
public final class Main {
  /** Views report their changes at most every 100 ms. */
  private static final long QUIET_MILLIS = 350;

  /** A clock or a progress bar never goes quiet. */
  private static final long LONGEST_WAIT_MILLIS = 3000;

  private final UiAutomation automation;
  private final Queue<String> toasts = new ConcurrentLinkedQueue<>();
  private volatile long lastChange;

  private Main(UiAutomation automation) {
    this.automation = automation;
  }

  @SuppressWarnings("deprecation")
  public static void main(String[] arguments) {
    try {
      // From Android 13 on, the client of accessibility expects a main looper.
      Looper.prepareMainLooper();
      HandlerThread events = new HandlerThread("reprose");
      events.start();
      UiAutomation automation = new UiAutomation(events.getLooper(), new UiAutomationConnection());
      automation.connect();
      try {
        new Main(automation).serve();
      } finally {
        automation.disconnect();
      }
    } catch (Throwable failure) {
      failure.printStackTrace(System.out);
    }
    System.exit(0);
  }

  private void serve() throws IOException, JSONException {
    AccessibilityServiceInfo service = automation.getServiceInfo();
    service.flags |=
        AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS
            | AccessibilityServiceInfo.FLAG_INCLUDE_NOT_IMPORTANT_VIEWS
            | AccessibilityServiceInfo.FLAG_REPORT_VIEW_IDS;
    automation.setServiceInfo(service);
    automation.setOnAccessibilityEventListener(this::note);
    reply(new JSONObject());
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JSONObject request = new JSONObject(line);
      String command = request.getString("command");
      if (command.equals("perform")) {
        boolean done = new Fingers(automation).perform(request.getJSONObject("input"));
        reply(new JSONObject().put("done", done));
      } else if (command.equals("dump")) {
        waitUntilIdle();
        // Setting this again empties the cache of nodes, which would hide a hang.
        automation.setServiceInfo(service);
        reply(new JSONObject().put("xml", Dump.of(automation)).put("toasts", takeToasts()));
      } else {
        return;
      }
    }
  }

  private void note(AccessibilityEvent event) {
    boolean isToast =
        event.getEventType() == AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED
            && event.getParcelableData() == null;
    if (isToast) {
      for (CharSequence text : event.getText()) toasts.add(String.valueOf(text));
    } else if (!"com.android.systemui".equals(String.valueOf(event.getPackageName()))) {
      lastChange = SystemClock.uptimeMillis();
    }
  }

  private void waitUntilIdle() {
    long start = SystemClock.uptimeMillis();
    for (long now = start; now - start < LONGEST_WAIT_MILLIS; now = SystemClock.uptimeMillis()) {
      if (now - Math.max(start, lastChange) >= QUIET_MILLIS) return;
      SystemClock.sleep(20);
    }
  }

  private JSONArray takeToasts() {
    JSONArray taken = new JSONArray();
    for (String toast = toasts.poll(); toast != null; toast = toasts.poll()) taken.put(toast);
    return taken;
  }

  private static void reply(JSONObject reply) throws IOException {
    System.out.write(("reprose:" + reply + "\n").getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }
}
