package reprose.system;

import android.app.Activity;
import android.content.ClipDescription;
import android.content.Intent;
import android.net.Uri;
import android.provider.MediaStore;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import reprose.boot.FileJail;
import reprose.system.OtherScreen.Item;

/**
 * Stand-ins for the camera and for the pickers of files and contacts. Each choice returns a result.
 */
@SuppressWarnings("deprecation")
final class Pickers {
  private static final int MOST_FILES = 6;

  private Pickers() {}

  static List<Item> choices(Intent request) {
    String wanted = request.getType() + " " + request.getData();
    if (String.valueOf(request.getComponent()).contains("MediaProjectionPermission"))
      return List.of(choice("Start now", Intent::new));
    return switch (String.valueOf(request.getAction())) {
      case MediaStore.ACTION_IMAGE_CAPTURE ->
          List.of(choice("Take picture", () -> takePicture(request)));
      case Intent.ACTION_OPEN_DOCUMENT_TREE ->
          List.of(
              choice("Use this folder", () -> new Intent().setData(Documents.tree("Download"))));
      case Intent.ACTION_CREATE_DOCUMENT -> List.of(choice("Save", () -> create(request)));
      case Intent.ACTION_PICK,
              MediaStore.ACTION_PICK_IMAGES,
              Intent.ACTION_GET_CONTENT,
              Intent.ACTION_OPEN_DOCUMENT ->
          wanted.matches(".*(contact|phone|email|person).*")
              ? List.of(choice("Alex Example", () -> pickContact(wanted)))
              : files(
                  request.getType() == null || request.getType().startsWith("vnd.")
                      ? "*/*"
                      : request.getType());
      case Intent.ACTION_CHOOSER ->
          request.getExtras().get(Intent.EXTRA_INTENT) instanceof Intent inner
              ? choices(inner)
              : List.of();
      default -> List.of();
    };
  }

  /** Adds the file to a table of the system's providers, and returns its row. */
  static long index(String table, File file) {
    return SystemTables.insert(
        table,
        "_data",
        file,
        "_display_name",
        file.getName(),
        "title",
        file.getName(),
        "_size",
        file.length(),
        "mime_type",
        typeOf(file),
        "bucket_id",
        1,
        "bucket_display_name",
        file.getParentFile().getName());
  }

  private static Item choice(String text, Supplier<Intent> result) {
    return new Item(
        "choice", text, record -> Task.finish(record, Activity.RESULT_OK, result.get()));
  }

  private static List<Item> files(String type) {
    List<File> found = new ArrayList<>();
    collect(new File(FileJail.SHARED_STORAGE), found);
    return found.stream()
        .filter(
            file ->
                typeOf(file).endsWith("octet-stream")
                    || ClipDescription.compareMimeTypes(typeOf(file), type))
        .limit(MOST_FILES)
        .map(file -> choice(file.getName(), () -> picked(file)))
        .toList();
  }

  private static void collect(File folder, List<File> found) {
    String[] names = new File(FileJail.onHost(folder.getPath())).list();
    for (String name :
        names == null ? List.<String>of() : List.of(names).stream().sorted().toList()) {
      File file = new File(folder, name);
      if (file.isFile()) found.add(file);
      else if (!name.equals("Android")) collect(file, found);
    }
  }

  private static Intent picked(File file) {
    return new Intent()
        .setData(
            Uri.parse("content://" + SystemProviders.PICKED + "/picked/" + index("picked", file)));
  }

  private static Intent create(Intent request) {
    String title = request.getStringExtra(Intent.EXTRA_TITLE);
    String path =
        "Download/" + (title == null || title.isEmpty() ? "untitled" : title.replace('/', '_'));
    try {
      Storage.push(path, new byte[0]);
    } catch (IOException refused) {
      return null;
    }
    return picked(new File(FileJail.SHARED_STORAGE, path));
  }

  private static Intent pickContact(String wanted) {
    SystemProviders.allowPickedContact();
    String row =
        wanted.contains("phone")
            ? "data/1"
            : wanted.contains("email") ? "data/2" : "contacts/lookup/alex/1";
    return new Intent().setData(Uri.parse("content://com.android.contacts/" + row));
  }

  /** As a camera does, it returns a thumbnail only if it was given no place for the picture. */
  private static Intent takePicture(Intent request) {
    byte[] picture = SamplePicture.PNG;
    if (!(request.getExtras() != null
        && request.getExtras().get(MediaStore.EXTRA_OUTPUT) instanceof Uri output)) {
      return new Intent().putExtra("data", SamplePicture.bitmap());
    }
    try (OutputStream out =
        AppProcess.application().getContentResolver().openOutputStream(output)) {
      out.write(picture);
    } catch (IOException unwritable) {
      // A camera that cannot save the picture does not tell the app either.
    }
    return null;
  }

  static String typeOf(File file) {
    String type = URLConnection.guessContentTypeFromName(file.getName());
    return type == null ? "application/octet-stream" : type;
  }
}
