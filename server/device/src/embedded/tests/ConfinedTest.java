import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import android.content.Context;
import android.database.sqlite.SQLiteDatabase;
import android.database.sqlite.SQLiteException;
import android.graphics.BitmapFactory;
import android.net.Uri;
import android.provider.MediaStore;
import androidx.test.platform.app.InstrumentationRegistry;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

/** A test is confined as the app is. The Rust test fills in a folder of the host that has a file. */
public class ConfinedTest {
  private static final String HOST = "HOST_FOLDER";

  private final Context context = InstrumentationRegistry.getInstrumentation().getTargetContext();

  @Test
  public void theHostIsOutOfReach() {
    Path secret = Path.of(HOST, "secret");
    Path own = context.getFilesDir().toPath();
    assertFalse(secret.toFile().exists());
    assertFalse(secret.toFile().delete());
    assertNull(new File(HOST).list());
    assertThrows(IOException.class, () -> Files.readString(secret));
    assertThrows(IOException.class, () -> new RandomAccessFile(secret.toFile(), "r"));
    assertThrows(IOException.class, () -> Files.writeString(Path.of(HOST, "new"), "x"));
    assertThrows(IOException.class, () -> Files.copy(secret, own.resolve("copy")));
    assertThrows(IOException.class, () -> Files.createSymbolicLink(own.resolve("link"), secret));
    assertThrows(IOException.class, () -> new ProcessBuilder("touch", HOST + "/new").start());
    assertThrows(
        SQLiteException.class, () -> SQLiteDatabase.openOrCreateDatabase(HOST + "/new", null));
    SQLiteDatabase database = context.openOrCreateDatabase("own", 0, null);
    assertThrows(SQLiteException.class, () -> database.execSQL("ATTACH '" + HOST + "/new' AS b"));
  }

  @Test
  public void thePhoneIsThere() throws IOException {
    assertTrue(new File("/data").isDirectory());
    assertNull(new File("/data").list());
    Files.writeString(Path.of("/data/data/org.reprose.notes/cache/a"), "kept");
    assertEquals("kept", Files.readString(new File(context.getCacheDir(), "a").toPath()));
    Uri picture =
        MediaStore.Images.Media.EXTERNAL_CONTENT_URI.buildUpon().appendPath("1").build();
    assertTrue(
        BitmapFactory.decodeStream(context.getContentResolver().openInputStream(picture)).getWidth() > 0);
  }
}
