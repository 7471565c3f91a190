package reprose.host;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.ClassReader;

/** Has a second processor prepare the classes that the main thread is about to need. */
public final class Preloader {
  private static final String LIST = "classes at the start";
  private static final String APP_LIST = LIST + " of " + Options.PACKAGE;
  private static final int CLASS_CONSTANT = 7;

  private static final Queue<String> loaded = new ConcurrentLinkedQueue<>();
  private static final Queue<String> loadedOfApp = new ConcurrentLinkedQueue<>();
  private static ClassStore store;
  private static volatile ClassLoader sandbox;
  private static volatile Thread main;
  private static volatile boolean started;

  private Preloader() {}

  static void start(ClassStore framework) {
    store = framework;
    if (Runtime.getRuntime().availableProcessors() > 1)
      new Thread(Preloader::work, "reprose-preloader").start();
  }

  static void noteLoading(ClassLoader loader, String name) {
    if (started) return;
    loaded.add(name);
    if (sandbox != null) return;
    main = Thread.currentThread();
    sandbox = loader;
  }

  static void noteLoadingOfApp(String name) {
    if (!started) loadedOfApp.add(name);
  }

  /** The first app on a machine tells what later ones will need, and a build what the next will. */
  public static void noteFirstScreen() {
    if (started) return;
    started = true;
    keep(LIST, loaded);
    keep(APP_LIST, loadedOfApp);
  }

  private static void keep(String list, Queue<String> names) {
    store.get(list, () -> String.join("\n", names).getBytes(StandardCharsets.UTF_8));
    names.clear();
  }

  private static Queue<String> kept(String list) {
    byte[] bytes = store.peek(list);
    if (bytes == null) return new ArrayDeque<>();
    return new ArrayDeque<>(List.of(new String(bytes, StandardCharsets.UTF_8).split("\n")));
  }

  private static void work() {
    Queue<String> ofApp = kept(APP_LIST);
    if (ofApp.isEmpty()) convertGuesses();
    while (sandbox == null && !ofApp.isEmpty()) convert(ofApp.remove());
    while (sandbox == null) LockSupport.parkNanos(5_000_000);
    loadFramework();
    while (!started && !ofApp.isEmpty()) convert(ofApp.remove());
  }

  private static void loadFramework() {
    for (String name : kept(LIST)) {
      // The loader has one lock, and the main thread goes first.
      while (main.getState() == Thread.State.BLOCKED && !started) Thread.yield();
      if (started) return;
      try {
        if (store.has(name)) Class.forName(name.replace('/', '.'), false, sandbox);
      } catch (ClassNotFoundException | LinkageError unloadable) {
        // The main thread meets the same, if it needs the class.
      }
    }
  }

  /** Until the framework can be loaded: the app's likely first classes, and what they name. */
  private static void convertGuesses() {
    String own = Options.PACKAGE.replace('.', '/') + "/";
    Queue<String> wanted = new ArrayDeque<>();
    for (String name : AppClasses.names()) {
      if (name.startsWith(own) && name.matches(".*(Main\\w*|App|Application)")) wanted.add(name);
    }
    Set<String> seen = new HashSet<>(wanted);
    while (sandbox == null && !wanted.isEmpty()) {
      byte[] bytes = convert(wanted.remove());
      if (bytes == null) continue;
      for (String name : namedIn(new ClassReader(bytes))) {
        if (AppClasses.names().contains(name) && seen.add(name)) wanted.add(name);
      }
    }
  }

  /** Null if this build lacks the class. The main thread meets any failure itself. */
  private static byte[] convert(String name) {
    try {
      return AppClasses.names().contains(name) ? AppClasses.classFile(name) : null;
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  private static List<String> namedIn(ClassReader reader) {
    List<String> names = new ArrayList<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && reader.readByte(at - 1) == CLASS_CONSTANT)
        names.add(reader.readUTF8(at, buffer));
    }
    return names;
  }
}
