package reprose.host;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.security.Security;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;
import reprose.boot.FileJail;
import reprose.boot.Offline;
import reprose.net.Replies;

/**
 * The embedded device's JVM. This package runs outside Robolectric's class loader, and {@code
 * reprose.system}, {@code reprose.ui} and {@code reprose.test} inside it.
 */
public final class Main {
  private static Instrumentation instrumentation;

  private Main() {}

  public static void premain(String unused, Instrumentation given)
      throws UnmodifiableClassException {
    instrumentation = given;
    // JDK 17 crashes on an archived class whose Java 5 superclass, such as one of ASM's, was loaded
    // before the first retransformation and is not yet linked. So the first is now.
    given.retransformClasses(Options.class);
  }

  public static void main(String[] args) {
    Pipe.open();
    try {
      openJdk();
      // This takes as long as the next three lines, since the JDK opens every jar for it.
      FutureTask<Void> network = new FutureTask<>(Main::openNetwork);
      new Thread(network, "reprose-network").start();
      Patcher patcher = new Patcher();
      AppClasses.open(patcher);
      Watchdog.start();
      network.get();
      FileJail.close(Options.SCRATCH, Options.READABLE, Options.PACKAGE);
      patcher.install(instrumentation);
      Preloader.start(patcher.framework());
      // Robolectric makes a fresh process for each test that it runs.
      Result result;
      do {
        result = new JUnitCore().run(new Runner());
      } while (result.wasSuccessful() && result.getRunCount() > 0);
      throw result.getFailures().get(0).getException();
    } catch (Throwable broken) {
      broken.printStackTrace();
      Pipe.replyAndHalt(Failures.ofDevice(broken));
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static Void openNetwork() throws IOException {
    // A remembered lookup would outlast airplane mode, and the install.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    if (Options.NETWORK.equals("allowed")) Offline.allow();
    else if (!Options.NETWORK.equals("offline")) Replies.serve(Options.NETWORK);
    return null;
  }

  /** Android has no modules, so Robolectric and apps reflect on any class of the JDK. */
  private static void openJdk() throws ReflectiveOperationException {
    Module base = Object.class.getModule();
    Map<String, Set<Module>> toUs = Map.of("java.lang", Set.of(Main.class.getModule()));
    instrumentation.redefineModule(base, Set.of(), Map.of(), toUs, Set.of(), Map.of());
    Method open = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
    open.setAccessible(true);
    for (String name : base.getPackages()) open.invoke(base, name);
  }
}
