package reprose.system;

import android.app.ActivityManager;
import android.os.Debug;
import android.system.OsConstants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import reprose.boot.Call;
import reprose.boot.FileJail;
import reprose.boot.Hook;
import reprose.host.Options;

/** The phone's memory and processors, by which libraries size their caches and pools. */
public final class Kernel {
  private static final long MEMORY_BYTES = 4L << 30;
  private static final int APP_MEGABYTES = 192;
  private static final long PAGE_BYTES = 4096;

  private Kernel() {}

  static void writeFiles() throws IOException {
    Map<String, String> files =
        Map.of(
            "/proc/self/cmdline",
            Options.PACKAGE + "\0",
            "/proc/" + android.os.Process.myPid() + "/cmdline",
            Options.PACKAGE + "\0",
            "/proc/meminfo",
            "MemTotal: %d kB\nMemFree: %d kB\n".formatted(MEMORY_BYTES >> 10, MEMORY_BYTES >> 11),
            "/proc/cpuinfo",
            "processor\t: 0\n\nprocessor\t: 1\n",
            "/proc/mounts",
            "/dev/fuse /storage/emulated fuse rw 0 0\n",
            "/sys/devices/system/cpu/possible",
            "0-1\n",
            "/sys/devices/system/cpu/cpu0/online",
            "1\n",
            "/sys/devices/system/cpu/cpu1/online",
            "1\n");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = Path.of(FileJail.onHost(file.getKey()));
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
    }
  }

  @Hook("android.app.ActivityManager#getMemoryClass,getLargeMemoryClass")
  public static Object memoryClass(Call call) {
    return APP_MEGABYTES;
  }

  @Hook("android.app.ActivityManager#getMemoryInfo")
  public static Object memory(Call call) {
    ActivityManager.MemoryInfo info = call.arg(0);
    info.totalMem = MEMORY_BYTES;
    info.availMem = MEMORY_BYTES / 2;
    info.threshold = MEMORY_BYTES / 16;
    return null;
  }

  @Hook("android.app.ActivityManager#getProcessMemoryInfo")
  public static Object memoryOfProcesses(Call call) {
    return Arrays.stream(call.<int[]>arg(0))
        .mapToObj(pid -> new Debug.MemoryInfo())
        .toArray(Debug.MemoryInfo[]::new);
  }

  /** Libraries divide by these. */
  @Hook(value = "android.system.Os#sysconf", after = true)
  public static void configuration(Call call) {
    if (!call.result.equals(-1L)) return;
    call.result = call.args[0].equals(OsConstants._SC_CLK_TCK) ? 100 : PAGE_BYTES;
  }
}
