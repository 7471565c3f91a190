package reprose.system;

import android.content.ContentProvider;
import android.content.ContentResolver;
import android.content.res.AssetFileDescriptor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import org.robolectric.shadows.ShadowContentResolver;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;

/**
 * Opens file and content URIs, where Robolectric serves only the streams that a test has
 * registered.
 */
public final class ContentStreams {
  private ContentStreams() {}

  @Hook(
      "android.content.ContentResolver#openInputStream,openOutputStream,openFileDescriptor,openAssetFileDescriptor")
  public static Object open(Call call) throws IOException {
    Uri uri = call.arg(0);
    if (uri == null) throw Failures.asAndroid(new NullPointerException("uri"));
    if (ContentResolver.SCHEME_ANDROID_RESOURCE.equals(uri.getScheme())) return Call.PROCEED;
    String given = call.first(String.class);
    String mode = given != null ? given : call.method.equals("openOutputStream") ? "w" : "r";
    if (ContentResolver.SCHEME_FILE.equals(uri.getScheme()) && call.method.endsWith("Stream")) {
      return mode.equals("r")
          ? new FileInputStream(uri.getPath())
          : new FileOutputStream(uri.getPath(), mode.contains("a"));
    }
    ParcelFileDescriptor file = openFile(uri, mode);
    if (file == null) return null;
    return switch (call.method) {
      case "openInputStream" -> new ParcelFileDescriptor.AutoCloseInputStream(file);
      case "openOutputStream" -> new ParcelFileDescriptor.AutoCloseOutputStream(file);
      case "openFileDescriptor" -> file;
      default -> new AssetFileDescriptor(file, 0, AssetFileDescriptor.UNKNOWN_LENGTH);
    };
  }

  private static ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    if (ContentResolver.SCHEME_FILE.equals(uri.getScheme())) {
      return ParcelFileDescriptor.open(
          new File(uri.getPath()), ParcelFileDescriptor.parseMode(mode));
    }
    ContentProvider provider = ShadowContentResolver.getProvider(uri);
    if (provider == null)
      throw Failures.asAndroid(new FileNotFoundException("No content provider: " + uri));
    AssetFileDescriptor asset = provider.openAssetFile(uri, mode);
    return asset == null ? null : asset.getParcelFileDescriptor();
  }
}
