package reprose.net;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import reprose.boot.Offline;

/** A connection for one HTTP request, whose reply is made when the app first reads. */
final class MemorySocket extends SocketImpl {
  private final ByteArrayOutputStream request = new ByteArrayOutputStream();
  private final Map<Integer, Object> options = new HashMap<>();
  private String host;
  private InputStream response;

  @Override
  protected void connect(SocketAddress to, int timeout) throws IOException {
    InetSocketAddress peer = (InetSocketAddress) to;
    host = peer.getHostString();
    if (peer.isUnresolved()) throw new UnknownHostException(host);
    Offline.requireConnection(Replies.knows(host));
    address = peer.getAddress();
    port = peer.getPort();
  }

  @Override
  protected void connect(String name, int toPort) throws IOException {
    connect(new InetSocketAddress(name, toPort), 0);
  }

  @Override
  protected void connect(InetAddress to, int toPort) throws IOException {
    connect(new InetSocketAddress(to, toPort), 0);
  }

  @Override
  protected OutputStream getOutputStream() {
    return request;
  }

  @Override
  protected InputStream getInputStream() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return response().read();
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return response().read(into, offset, length);
      }
    };
  }

  private synchronized InputStream response() throws IOException {
    if (response == null) {
      String[] words = request.toString(StandardCharsets.ISO_8859_1).split(" ", 3);
      if (words.length < 3 || !words[2].startsWith("HTTP/"))
        throw new SocketException("Connection reset");
      response = new ByteArrayInputStream(Replies.to(words[0], host, words[1]));
    }
    return response;
  }

  @Override
  public void setOption(int option, Object value) {
    options.put(option, value);
  }

  @Override
  public Object getOption(int option) {
    return switch (option) {
      case SO_BINDADDR -> InetAddress.getLoopbackAddress();
      case TCP_NODELAY, SO_KEEPALIVE, SO_REUSEADDR, SO_OOBINLINE ->
          options.getOrDefault(option, false);
      default -> options.getOrDefault(option, 0);
    };
  }

  @Override
  protected void create(boolean stream) {}

  @Override
  protected void bind(InetAddress local, int localPort) {}

  @Override
  protected void listen(int backlog) {}

  @Override
  protected void accept(SocketImpl other) {}

  @Override
  protected int available() {
    return 0;
  }

  @Override
  protected void sendUrgentData(int data) {}

  @Override
  protected void shutdownInput() {}

  @Override
  protected void shutdownOutput() {}

  @Override
  protected void close() {}
}
