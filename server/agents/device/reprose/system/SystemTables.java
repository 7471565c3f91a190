package reprose.system;

import android.content.ContentValues;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import java.io.File;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reprose.host.Options;

/**
 * The data behind the system's providers. A table or a column exists as soon as the app names it.
 */
final class SystemTables {
  private static final File FILE = new File(Options.SCRATCH, "providers.db");
  private static final Pattern MISSING =
      Pattern.compile(
          "no such table: (\\w+)|(?:no such column:|has no column named) (?:\\w+\\.)?(\\w+)");
  private static final int MOST_COLUMNS = 100;
  private static final long LAST_YEAR = 1_700_000_000_000L;
  private static final String NAME = "Alex Example";
  private static final String NUMBER = "+12025550123";

  private static volatile SQLiteDatabase database;

  private SystemTables() {}

  /** It takes no lock, which a thread of the dead process might still hold. */
  static void close() {
    if (database != null) database.close();
    database = null;
  }

  static void erase() {
    close();
    SQLiteDatabase.deleteDatabase(FILE);
  }

  static synchronized <T> T use(String table, Function<SQLiteDatabase, T> work) {
    if (database == null) open();
    for (int added = 0; ; added++) {
      try {
        return work.apply(database);
      } catch (SQLiteException failed) {
        Throwable cause = failed.getCause() == null ? failed : failed.getCause();
        Matcher missing = MISSING.matcher(failed.getMessage() + " " + cause.getMessage());
        if (added == MOST_COLUMNS || !missing.find()) throw failed;
        database.execSQL(
            missing.group(1) != null
                ? "CREATE TABLE " + table + " (_id INTEGER PRIMARY KEY)"
                : "ALTER TABLE "
                    + table
                    + " ADD COLUMN "
                    + missing.group(2)
                    + affinity(missing.group(2)));
      }
    }
  }

  /** {@code cells} are names and values by turns. */
  static long insert(String table, Object... cells) {
    ContentValues row = new ContentValues();
    for (int i = 0; i < cells.length; i += 2)
      row.put((String) cells[i], String.valueOf(cells[i + 1]));
    return use(table, db -> db.insertOrThrow(table, "_id", row));
  }

  /** With a type, a column equals both the number and the text that a query binds. */
  private static String affinity(String column) {
    return column.matches("address|number|data\\d+|body") ? " TEXT" : " NUMERIC";
  }

  private static void open() {
    boolean isNew = !FILE.exists();
    database = SQLiteDatabase.openOrCreateDatabase(FILE, null);
    if (!isNew) return;
    insert(
        "sms",
        "thread_id",
        1,
        "address",
        NUMBER,
        "body",
        "See you at noon",
        "date",
        LAST_YEAR,
        "type",
        1,
        "read",
        0);
    insert(
        "contacts",
        "contact_id",
        1,
        "display_name",
        NAME,
        "lookup",
        "alex",
        "has_phone_number",
        1,
        "in_visible_group",
        1,
        "deleted",
        0,
        "number",
        NUMBER);
    addDetail("phone_v2", NUMBER);
    addDetail("email_v2", "alex@example.com");
    addDetail("name", NAME);
    Pickers.index("images", new File(Storage.PICTURE));
    Pickers.index("of_video", new File(Storage.VIDEO));
  }

  private static void addDetail(String kind, String value) {
    insert(
        "data",
        "contact_id",
        1,
        "raw_contact_id",
        1,
        "lookup",
        "alex",
        "display_name",
        NAME,
        "has_phone_number",
        1,
        "in_visible_group",
        1,
        "mimetype",
        "vnd.android.cursor.item/" + kind,
        "data1",
        value,
        "data2",
        2);
  }
}
