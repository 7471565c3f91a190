package reprose.test;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprose.boot.FileJail;
import reprose.system.AppProcess;
import reprose.system.Permissions;
import reprose.system.Phone;
import reprose.system.Storage;
import reprose.system.Task;

/** The shell commands with which a test changes the system. Any other fails the test. */
final class Shell {
  private static final String SHARED = "(?:/sdcard|/storage/emulated/0)(/\\S+)";

  private final String command;
  private Matcher words;

  private Shell(String command) {
    this.command = command.trim().replaceAll("\\s+", " ");
  }

  static void run(String command) throws IOException {
    new Shell(command).run();
  }

  private void run() throws IOException {
    if (is("cmd connectivity airplane-mode (enable|disable)")) {
      Phone.setAirplaneMode(words.group(1).equals("enable"));
    } else if (is("cmd uimode night (yes|no)")) {
      Phone.setDarkMode(words.group(1).equals("yes"));
    } else if (is("cmd locale set-app-locales \\S+(?: --locales(?: ([^,]*).*)?)?")) {
      Phone.setLanguage(words.group(1) == null ? "" : words.group(1));
    } else if (is("am kill \\S+")) {
      if (Task.top() == null) AppProcess.killBeneathTest();
    } else if (is("pm grant \\S+ (\\S+)")) {
      Permissions.grant(words.group(1));
    } else if (is("mkdir (?:-p )?(?:/sdcard|/storage/emulated/0)(\\S*)")) {
      new File(FileJail.onHost(FileJail.SHARED_STORAGE + Path.of("/", words.group(1)).normalize()))
          .mkdirs();
    } else if (is("touch " + SHARED)) {
      Storage.push(words.group(1), new byte[0]);
    } else if (is("cp (\\S+) " + SHARED)) {
      Storage.push(words.group(2), Files.readAllBytes(Path.of(words.group(1))));
    } else {
      throw new IOException("the embedded device has no shell command `" + command + "`");
    }
  }

  private boolean is(String pattern) {
    words = Pattern.compile(pattern).matcher(command);
    return words.matches();
  }
}
