package reprose.boot;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What a path means inside this JVM. The scratch folder is itself, and the JDK and the device's
 * libraries may be read. Every other path is a phone's, and lies under the scratch folder.
 */
public final class FileJail {
  public enum Access {
    STAT,
    READ,
    WRITE
  }

  public static final String SHARED_STORAGE = "/storage/emulated/0";

  /** Folders that a phone has, but that an app cannot list. */
  public static final List<String> UNREADABLE =
      List.of(
          "/cache",
          "/config",
          "/data",
          "/data/app",
          "/data/data",
          "/data/system",
          "/mnt/secure",
          "/mnt/media_rw",
          "/root",
          "/sbin");

  /** Other names of the shared storage. */
  public static final List<String> STORAGE_LINKS =
      List.of("/sdcard", "/mnt/sdcard", "/storage/self/primary");

  private static final List<String> DEVICES = List.of("/dev/null", "/dev/random", "/dev/urandom");

  private static volatile String scratch;
  private static List<String> readable;
  private static String appPackage;
  private static volatile boolean mayReadStorage;
  private static volatile boolean mayWriteStorage;

  private FileJail() {}

  public static void close(String scratchFolder, List<String> readablePaths, String packageName) {
    readable = readablePaths;
    appPackage = packageName;
    scratch = scratchFolder;
  }

  public static void allowStorage(boolean read, boolean write) {
    mayReadStorage = read;
    mayWriteStorage = write;
  }

  public static String dataFolder() {
    return "/data/data/" + appPackage;
  }

  /** Where the host keeps this path, whether or not the app may use it. */
  public static String onHost(String path) {
    if (scratch == null) return path;
    String plain = canonical(path);
    return isHosts(plain) ? plain : scratch + "/root" + (plain.equals("/") ? "" : plain);
  }

  static boolean isPhones(String path) {
    return scratch != null && !isHosts(canonical(path));
  }

  public static boolean allows(String path, Access access) {
    if (scratch == null || access == Access.STAT) return true;
    String plain = canonical(path);
    if (isUnder(plain, scratch) || isUnder(plain, dataFolder()) || DEVICES.contains(plain)) {
      return true;
    }
    if (isUnder(plain, SHARED_STORAGE)) {
      return plain.startsWith(SHARED_STORAGE + "/Android/") && plain.contains("/" + appPackage)
          || (access == Access.READ ? mayReadStorage : mayWriteStorage);
    }
    return access == Access.READ && !UNREADABLE.contains(plain);
  }

  /** Absolute, and without dots or links. An app's working folder is the root. */
  static String canonical(String path) {
    String plain = path;
    if (!path.startsWith("/") || path.endsWith("/") || path.contains("/.") || path.contains("//")) {
      Deque<String> names = new ArrayDeque<>();
      for (String name : path.split("/")) {
        if (name.equals("..")) names.pollLast();
        else if (!name.isEmpty() && !name.equals(".")) names.add(name);
      }
      plain = "/" + String.join("/", names);
    }
    if (isHosts(plain)) return plain;
    for (String link : STORAGE_LINKS) {
      if (isUnder(plain, link)) return SHARED_STORAGE + plain.substring(link.length());
    }
    String userData = "/data/user/0";
    return isUnder(plain, userData) ? "/data/data" + plain.substring(userData.length()) : plain;
  }

  private static boolean isHosts(String plain) {
    if (isUnder(plain, scratch) || DEVICES.contains(plain)) return true;
    for (String folder : readable) {
      if (isUnder(plain, folder)) return true;
    }
    return false;
  }

  private static boolean isUnder(String path, String folder) {
    return path.startsWith(folder)
        && (path.length() == folder.length() || path.charAt(folder.length()) == '/');
  }
}
