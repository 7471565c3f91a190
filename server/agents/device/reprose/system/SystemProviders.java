package reprose.system;

import android.content.ContentProvider;
import android.content.ContentUris;
import android.content.ContentValues;
import android.content.pm.ProviderInfo;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import java.util.List;
import org.robolectric.shadows.ShadowContentResolver;

/** A phone answers queries for contacts, media and the like with a cursor, never with null. */
final class SystemProviders extends ContentProvider {
  static void reset() {}

  static void register() {
    for (String authority : List.of("com.android.contacts", "contacts", "com.android.calendar", "media", "sms", "mms", "call_log")) {
      ProviderInfo info = new ProviderInfo();
      info.authority = authority;
      ContentProvider provider = new SystemProviders();
      provider.attachInfo(AppProcess.application(), info);
      ShadowContentResolver.registerProviderInternal(authority, provider);
    }
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    return new MatrixCursor(columns != null ? columns : new String[] {"_id"});
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return ContentUris.withAppendedId(uri, 1);
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    return 0;
  }

  @Override
  public int update(Uri uri, ContentValues changes, String where, String[] values) {
    return 0;
  }
}
