package reprose.system;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.ParcelFileDescriptor;
import android.provider.DocumentsContract;
import android.provider.DocumentsContract.Document;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import reprose.boot.FileJail;

/** The shared storage as documents, for an app that has been given a folder of it. */
final class Documents extends ContentProvider {
  static final String AUTHORITY = "com.android.externalstorage.documents";

  private static final String VOLUME = "primary:";
  private static final String[] COLUMNS = {
    Document.COLUMN_DOCUMENT_ID, Document.COLUMN_DISPLAY_NAME, Document.COLUMN_MIME_TYPE,
    Document.COLUMN_SIZE, Document.COLUMN_LAST_MODIFIED, Document.COLUMN_FLAGS
  };
  private static final int EVERYTHING_ALLOWED =
      Document.FLAG_SUPPORTS_WRITE
          | Document.FLAG_SUPPORTS_DELETE
          | Document.FLAG_SUPPORTS_RENAME
          | Document.FLAG_DIR_SUPPORTS_CREATE;

  static Uri tree(String folder) {
    return DocumentsContract.buildTreeDocumentUri(AUTHORITY, VOLUME + folder);
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String where, String[] values, String order) {
    MatrixCursor rows = new MatrixCursor(columns == null ? COLUMNS : columns);
    String id = id(uri);
    if (!"children".equals(uri.getLastPathSegment())) {
      if (file(id).exists()) addRow(rows, id);
    } else if (file(id).isDirectory()) {
      Arrays.stream(file(id).list()).sorted().forEach(name -> addRow(rows, id + "/" + name));
    }
    return rows;
  }

  @Override
  public String getType(Uri uri) {
    return type(file(id(uri)));
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    return ParcelFileDescriptor.open(file(id(uri)), ParcelFileDescriptor.parseMode(mode));
  }

  @Override
  @SuppressWarnings("deprecation")
  public Bundle call(String method, String argument, Bundle extras) {
    Uri uri = extras.getParcelable("uri");
    String id = id(uri);
    String name = String.valueOf(extras.getString(Document.COLUMN_DISPLAY_NAME)).replace('/', '_');
    switch (method) {
      case "android:createDocument" ->
          create(file(id += "/" + name), extras.getString(Document.COLUMN_MIME_TYPE));
      case "android:renameDocument" ->
          file(id).renameTo(file(id = id.replaceFirst("[^/:]*$", "") + name));
      case "android:deleteDocument" -> Storage.delete(file(id));
      default -> {}
    }
    Bundle result = new Bundle();
    result.putParcelable("uri", DocumentsContract.buildDocumentUriUsingTree(uri, id));
    return result;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    return null;
  }

  @Override
  public int delete(Uri uri, String where, String[] values) {
    return 0;
  }

  @Override
  public int update(Uri uri, ContentValues changes, String where, String[] values) {
    return 0;
  }

  private static void create(File file, String type) {
    try {
      if (Document.MIME_TYPE_DIR.equals(type)) file.mkdir();
      else file.createNewFile();
    } catch (IOException failed) {
      throw Reflect.rethrow(new FileNotFoundException(failed.getMessage()));
    }
  }

  private static void addRow(MatrixCursor rows, String id) {
    File file = file(id);
    List<Object> cells =
        List.of(
            id, file.getName(), type(file), file.length(), file.lastModified(), EVERYTHING_ALLOWED);
    MatrixCursor.RowBuilder row = rows.newRow();
    for (int i = 0; i < COLUMNS.length; i++) row.add(COLUMNS[i], cells.get(i));
  }

  private static String type(File file) {
    return file.isDirectory() ? Document.MIME_TYPE_DIR : Pickers.typeOf(file);
  }

  /** The path is {@code tree/ID}, {@code document/ID}, or the one and then the other. */
  private static String id(Uri uri) {
    List<String> path = uri.getPathSegments();
    int at = path.indexOf("document") + 1;
    return path.size() > Math.max(at, 1) ? path.get(Math.max(at, 1)) : VOLUME;
  }

  /** It is the host's, since being given a folder takes no permission. */
  private static File file(String id) {
    Path below = Path.of("/", id.substring(id.indexOf(':') + 1)).normalize();
    return new File(FileJail.onHost(FileJail.SHARED_STORAGE + below));
  }
}
