package reprose.system;

import android.content.Intent;
import android.hardware.display.VirtualDisplay;
import android.media.projection.MediaProjectionManager;
import android.os.Bundle;
import android.os.IBinder;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowMediaRecorder;
import reprose.boot.Call;
import reprose.boot.Hook;

/**
 * Recording sound, video or the screen leaves a file like the sample video, which has no frames.
 */
public final class Recordings {
  private Recordings() {}

  @Hook("android.media.projection.MediaProjectionManager#getMediaProjection")
  public static void project(Call call) {
    if (!(call.args[1] instanceof Intent consent)) return;
    Bundle extras = new Bundle();
    IBinder projection = IdleServices.idleBinder();
    extras.putBinder(MediaProjectionManager.EXTRA_MEDIA_PROJECTION, projection);
    call.args[1] = new Intent(consent).putExtras(extras);
  }

  @Hook("android.media.projection.MediaProjection#createVirtualDisplay")
  public static Object mirrorScreen(Call call) {
    return Reflect.blank(VirtualDisplay.class);
  }

  @Hook("android.hardware.display.VirtualDisplay#release,resize,setSurface")
  public static Object ignore(Call call) {
    return null;
  }

  @Hook("android.media.MediaRecorder#start")
  public static void record(Call call) {
    String path = Shadow.<ShadowMediaRecorder>extract(call.self()).getOutputPath();
    if (path == null) return;
    try (OutputStream file = new FileOutputStream(path)) {
      file.write(Storage.EMPTY_VIDEO);
    } catch (IOException unwritable) {
      // Nor would a phone's recorder have left a file.
    }
  }
}
