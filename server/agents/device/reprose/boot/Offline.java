package reprose.boot;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Collections;

/** Makes the JDK's network fail as a phone's does without a connection, and starts no program. */
public final class Offline {
  private static volatile Runnable beforeUse;

  private Offline() {}

  /** Android forbids the network on the main thread, and this check may throw to say so. */
  public static void checkUseWith(Runnable check) {
    beforeUse = check;
  }

  @Hook("java.net.InetAddress#getAddressesFromNameService")
  public static Object resolve(Call call) throws UnknownHostException {
    checkUse();
    if ("localhost".equals(call.args[0]))
      return new InetAddress[] {InetAddress.getLoopbackAddress()};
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
    checkUse();
    throw new ConnectException("connect failed: ENETUNREACH (Network is unreachable)");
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
