package reprose.host;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/** The line to reprose: a JSON request on standard input, then its reply on standard output. */
public final class Pipe {
  /** Marks a reply, since native code may print too. */
  private static final String MARK = "\nreply ";

  private static final BlockingDeque<JsonObject> requests = new LinkedBlockingDeque<>();
  private static final OutputStream out = new FileOutputStream(FileDescriptor.out);

  private Pipe() {}

  static void open() {
    InputStream in = System.in;
    System.setIn(InputStream.nullInputStream());
    System.setOut(System.err);
    new Thread(() -> listen(in), "reprose-pipe").start();
  }

  /** The input ends when reprose does, however it ends, and this JVM goes with it. */
  private static void listen(InputStream in) {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        requests.add(JsonParser.parseString(line).getAsJsonObject());
      }
    } catch (IOException closed) {
      closed.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  public static JsonObject take() {
    while (true) {
      try {
        return requests.take();
      } catch (InterruptedException byTheApp) {
        // An app may interrupt its main thread, which a looper ignores too.
      }
    }
  }

  /** Leaves a request for the app's next process. */
  public static void putBack(JsonObject request) {
    requests.addFirst(request);
  }

  public static synchronized void reply(JsonObject reply) {
    try {
      out.write((MARK + reply + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException closed) {
      Runtime.getRuntime().halt(0);
    }
  }

  static synchronized void replyAndHalt(JsonObject failure) {
    JsonObject reply = new JsonObject();
    reply.add("failure", failure);
    reply.addProperty("worn", true);
    reply(reply);
    Runtime.getRuntime().halt(1);
  }
}
