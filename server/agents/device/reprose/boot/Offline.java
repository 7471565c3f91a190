package reprose.boot;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Makes the JDK's network fail as a phone's does without a connection, unless the user has allowed
 * it or has canned its replies. No program starts.
 */
public final class Offline {
  /** One of those kept for documentation. Nothing is ever sent to it. */
  private static final byte[] CANNED_ADDRESS = {(byte) 192, 0, 2, 1};

  private static volatile Runnable beforeUse;

  private static volatile boolean allowed;
  private static volatile boolean airplaneMode;
  private static volatile Predicate<String> isCanned;
  private static volatile Supplier<Socket> cannedTls;

  private Offline() {}

  public static void allow() {
    allowed = true;
  }

  public static void serveFromMemory(Predicate<String> hosts, Supplier<Socket> tls) {
    isCanned = hosts;
    cannedTls = tls;
  }

  public static void setAirplaneMode(boolean on) {
    airplaneMode = on;
  }

  public static void requireConnection(boolean isReachable) throws ConnectException {
    checkUse();
    if (!isReachable || airplaneMode)
      throw new ConnectException("connect failed: ENETUNREACH (Network is unreachable)");
  }

  /** Android forbids the network on the main thread, and this check may throw to say so. */
  public static void checkUseWith(Runnable check) {
    beforeUse = check;
  }

  @Hook("java.net.InetAddress#getAddressesFromNameService")
  public static Object resolve(Call call) throws UnknownHostException {
    checkUse();
    if ("localhost".equals(call.args[0]))
      return new InetAddress[] {InetAddress.getLoopbackAddress()};
    if (allowed && !airplaneMode) return Call.PROCEED;
    if (isCanned != null && !airplaneMode && isCanned.test(call.arg(0)))
      return new InetAddress[] {InetAddress.getByAddress(call.arg(0), CANNED_ADDRESS)};
    throw new UnknownHostException(
        "Unable to resolve host \"" + call.args[0] + "\": No address associated with hostname");
  }

  @Hook("java.net.InetAddress#getHostFromNameService")
  public static Object nameOf(Call call) {
    return call.<InetAddress>arg(0).getHostAddress();
  }

  @Hook("java.net.InetAddress#getLocalHost")
  public static Object localHost(Call call) {
    return InetAddress.getLoopbackAddress();
  }

  @Hook("java.net.InetAddress#isReachable")
  public static Object isReachable(Call call) {
    return false;
  }

  @Hook("java.net.NetworkInterface#getNetworkInterfaces")
  public static Object interfaces(Call call) {
    return Collections.emptyEnumeration();
  }

  @Hook({
    "sun.nio.ch.Net#connect",
    "sun.nio.ch.UnixDomainSockets#connect",
    "sun.nio.ch.DatagramChannelImpl#send"
  })
  public static void connect(Call call) throws ConnectException {
    requireConnection(
        allowed
            && call.first(UnixDomainSocketAddress.class) == null
            && call.first(Path.class) == null);
  }

  @Hook("sun.security.ssl.SSLSocketFactoryImpl#createSocket")
  public static Object secureSocket(Call call) throws IOException {
    if (cannedTls == null) return Call.PROCEED;
    Socket socket = cannedTls.get();
    if (call.args.length == 0) return socket;
    Object peer = call.args[0];
    if (peer instanceof Socket plain) socket.connect(plain.getRemoteSocketAddress());
    else if (peer instanceof String host)
      socket.connect(new InetSocketAddress(host, call.<Integer>arg(1)));
    else socket.connect(new InetSocketAddress((InetAddress) peer, call.<Integer>arg(1)));
    return socket;
  }

  @Hook({"sun.nio.ch.Net#bind", "sun.nio.ch.UnixDomainSockets#bind"})
  public static void bind(Call call) throws SocketException {
    throw new SocketException("bind failed: EADDRNOTAVAIL (Cannot assign requested address)");
  }

  @Hook("java.lang.ProcessImpl#start")
  public static void execute(Call call) throws IOException {
    throw new IOException("error=13, Permission denied");
  }

  private static void checkUse() {
    Runnable check = beforeUse;
    if (check != null) check.run();
  }
}
