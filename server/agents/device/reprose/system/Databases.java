package reprose.system;

import android.database.CharArrayBuffer;
import android.database.CursorWindow;
import android.database.sqlite.SQLiteCantOpenDatabaseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprose.boot.Call;
import reprose.boot.FileJail;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Options;

/**
 * SQLite is native code that opens files by itself, so the jail's paths are applied on the way in.
 */
public final class Databases {
  private static final String GAP = "(?:\\s|;|--[^\\n]*|/\\*.*?\\*/)*";
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
  private static final Pattern NAMES_A_FILE =
      Pattern.compile(
          GAP + "(?:attach(?:\\s+database\\b)?|vacuum\\b.*\\binto|pragma\\b.*_store_directory)\\s*",
          FLAGS);
  private static final Pattern FILE =
      Pattern.compile("(?:'([^']*)'|\"([^\"]*)\"|\\?)(?=\\s+as\\b|\\s*;?\\s*$)", FLAGS);

  private Databases() {}

  @Hook("android.database.sqlite.SQLiteConnection#nativeOpen")
  public static void open(Call call) {
    boolean readOnly = (call.<Integer>arg(1) & 1) != 0;
    call.args[0] = onHost(call.arg(0), readOnly ? FileJail.Access.READ : FileJail.Access.WRITE);
  }

  @Hook(
      "android.database.sqlite.SQLiteConnection#execute,executeForLong,executeForString,executeForCursorWindow,"
          + "executeForChangedRowCount,executeForLastInsertedRowId,executeForBlobFileDescriptor")
  public static void execute(Call call) {
    String sql = call.arg(0);
    Matcher start = NAMES_A_FILE.matcher(sql == null ? "" : sql);
    if (!start.lookingAt()) return;
    Matcher file = FILE.matcher(sql).region(start.end(), sql.length());
    if (!file.lookingAt()) throw cannotOpen();
    String literal = file.group(1) != null ? file.group(1) : file.group(2);
    if (literal == null) {
      Object[] values = call.<Object[]>arg(1).clone();
      values[0] = onHost(String.valueOf(values[0]), FileJail.Access.WRITE);
      call.args[1] = values;
    } else {
      String quoted = "'" + onHost(literal, FileJail.Access.WRITE).replace("'", "''") + "'";
      call.args[0] = sql.substring(0, file.start()) + quoted + sql.substring(file.end());
    }
  }

  /** Robolectric lacks the native half of this on Android 4.4. */
  @Hook("android.database.CursorWindow#copyStringToBuffer")
  public static Object copyString(Call call) {
    if (Options.API > 19) return Call.PROCEED;
    String text = call.<CursorWindow>self().getString(call.<Integer>arg(0), call.<Integer>arg(1));
    CharArrayBuffer buffer = call.arg(2);
    buffer.data = text == null ? new char[0] : text.toCharArray();
    buffer.sizeCopied = buffer.data.length;
    return null;
  }

  /** Nothing here needs to survive a power cut. */
  @Hook("android.database.sqlite.SQLiteGlobal#getDefaultSyncMode,getWALSyncMode")
  public static Object syncMode(Call call) {
    return "0";
  }

  private static String onHost(String path, FileJail.Access access) {
    if (path.isEmpty() || path.equals(":memory:")) return path;
    if (!FileJail.allows(path, access)) throw cannotOpen();
    return FileJail.onHost(path);
  }

  private static RuntimeException cannotOpen() {
    return Failures.asAndroid(
        new SQLiteCantOpenDatabaseException("unknown error (code 14): Could not open database"));
  }
}
