package reprose.net;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import reprose.boot.Offline;

/** The user's canned HTTP replies. They are served from memory, and no real socket is opened. */
public final class Replies {
  /** {@code host} and {@code path} may hold stars, and {@code body} is in hexadecimal. */
  private static final class Reply {
    String method;
    String host;
    String path;
    int status;
    Map<String, String> headers;
    String body;
  }

  private static Reply[] replies;

  private Replies() {}

  @SuppressWarnings("deprecation") // Nothing else reaches the sockets that an app makes itself.
  public static void serve(String file) throws IOException {
    replies = new Gson().fromJson(Files.readString(Path.of(file)), Reply[].class);
    Socket.setSocketImplFactory(MemorySocket::new);
    Offline.serveFromMemory(Replies::knows, PlainTlsSocket::new);
  }

  static boolean knows(String host) {
    return Arrays.stream(replies).anyMatch(reply -> fits(reply.host, host.toLowerCase()));
  }

  /** The whole response. A reply whose path has no query fits any query. */
  static byte[] to(String method, String host, String target) {
    for (Reply reply : replies) {
      String path = reply.path.contains("?") ? target : target.replaceFirst("\\?.*", "");
      boolean takesMethod = reply.method == null || reply.method.equalsIgnoreCase(method);
      if (takesMethod && fits(reply.host, host.toLowerCase()) && fits(reply.path, path))
        return response(reply.status, reply.headers, HexFormat.of().parseHex(reply.body));
    }
    System.err.println("no canned reply for " + method + " " + host + target);
    return response(404, Map.of(), new byte[0]);
  }

  private static byte[] response(int status, Map<String, String> headers, byte[] body) {
    StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " Canned\r\n");
    headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    head.append("Content-Length: " + body.length + "\r\nConnection: close\r\n\r\n");
    byte[] start = head.toString().getBytes(StandardCharsets.UTF_8);
    byte[] whole = Arrays.copyOf(start, start.length + body.length);
    System.arraycopy(body, 0, whole, start.length, body.length);
    return whole;
  }

  private static boolean fits(String pattern, String text) {
    return text.matches(
        Arrays.stream(pattern.split("\\*", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")));
  }
}
