package reprose.system;

import android.content.ContentProvider;
import android.content.ContentUris;
import android.content.ContentValues;
import android.content.pm.ProviderInfo;
import android.database.Cursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.robolectric.shadows.ShadowContentResolver;
import reprose.boot.FileJail;
import reprose.host.Failures;

/**
 * The providers that come with a phone, holding one contact, one message, a picture and a video.
 */
final class SystemProviders extends ContentProvider {
  /** It serves what the user picked, and so asks for no permission. */
  static final String PICKED = "com.android.standin.documents";

  /** By authority, the permission that reading takes. */
  private static final Map<String, String> PERMISSIONS =
      Map.of(
          "com.android.contacts",
          "READ_CONTACTS",
          "contacts",
          "READ_CONTACTS",
          "com.android.calendar",
          "READ_CALENDAR",
          "call_log",
          "READ_CALL_LOG",
          "sms",
          "READ_SMS",
          "mms",
          "READ_SMS",
          "mms-sms",
          "READ_SMS",
          "media",
          "",
          "downloads",
          "",
          PICKED,
          "");

  /** By a segment of the path, the rows that it stands for. */
  private static final Map<String, String> FILTERS =
      Map.of(
          "inbox",
          "type = 1",
          "sent",
          "type = 2",
          "draft",
          "type = 3",
          "outbox",
          "type = 4",
          "phones",
          "mimetype LIKE '%/phone_v2'",
          "emails",
          "mimetype LIKE '%/email_v2'",
          "postals",
          "mimetype LIKE '%/postal-address_v2'");

  private static volatile boolean contactWasPicked;

  static void reset() {
    contactWasPicked = false;
    SystemTables.erase();
  }

  static void allowPickedContact() {
    contactWasPicked = true;
  }

  static void register() {
    for (String authority : PERMISSIONS.keySet()) register(authority, new SystemProviders());
    register(Documents.AUTHORITY, new Documents());
  }

  private static void register(String authority, ContentProvider provider) {
    ProviderInfo info = new ProviderInfo();
    info.authority = authority;
    provider.attachInfo(AppProcess.application(), info);
    ShadowContentResolver.registerProviderInternal(authority, provider);
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    String table = table(uri);
    return SystemTables.use(
        table, db -> db.query(table, columns, where(uri, where), values, null, null, order));
  }

  @Override
  public String getType(Uri uri) {
    return uri.getAuthority().equals(PICKED) || uri.getAuthority().equals("media")
        ? cell(uri, "mime_type")
        : null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    String table = table(uri);
    long id = SystemTables.use(table, db -> db.insertOrThrow(table, "_id", values));
    return ContentUris.withAppendedId(uri, id);
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    String table = table(uri);
    return SystemTables.use(table, db -> db.delete(table, where(uri, where), values));
  }

  @Override
  public int update(Uri uri, ContentValues changes, String where, String[] values) {
    String table = table(uri);
    return SystemTables.use(table, db -> db.update(table, changes, where(uri, where), values));
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    String path = cell(uri, "_data");
    if (path == null) path = FileJail.SHARED_STORAGE + "/Download/" + Uri.encode(uri.getPath());
    return ParcelFileDescriptor.open(
        new File(FileJail.onHost(path)), ParcelFileDescriptor.parseMode(mode));
  }

  private String cell(Uri uri, String column) {
    try (Cursor row = query(uri, new String[] {column}, null, null, null)) {
      return row.moveToFirst() ? row.getString(0) : null;
    }
  }

  private static String table(Uri uri) {
    String authority = uri.getAuthority();
    String permission = PERMISSIONS.get(authority);
    boolean picked = contactWasPicked && authority.endsWith("contacts");
    if (!permission.isEmpty()
        && !picked
        && !Permissions.isGranted("android.permission." + permission)) {
      throw Failures.asAndroid(
          new SecurityException(
              "Permission Denial: opening provider "
                  + authority
                  + " requires android.permission."
                  + permission));
    }
    if (authority.endsWith("sms")) return "sms";
    List<String> path = uri.getPathSegments();
    int at = authority.equals("media") ? 1 : 0;
    String name = path.size() > at ? path.get(at) : authority;
    if (name.matches("raw_contacts|phone_lookup|people")) return "contacts";
    return name.matches("contacts|data|images|picked") ? name : "of_" + name.replaceAll("\\W", "_");
  }

  private static String where(Uri uri, String given) {
    List<String> terms = new ArrayList<>(List.of("1"));
    List<String> path = uri.getPathSegments();
    for (String segment : path) terms.add(FILTERS.getOrDefault(segment, "1"));
    boolean namesARow = !path.isEmpty() && uri.getLastPathSegment().matches("\\d{1,6}");
    if (namesARow) terms.add("_id = " + uri.getLastPathSegment());
    if (given != null && !given.isBlank()) terms.add("(" + given + ")");
    return String.join(" AND ", terms);
  }
}
