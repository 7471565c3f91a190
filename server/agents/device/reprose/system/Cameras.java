package reprose.system;

import android.graphics.Bitmap;
import android.hardware.Camera;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.robolectric.shadows.ShadowCamera;
import reprose.boot.Call;
import reprose.boot.Hook;
import reprose.host.Failures;
import reprose.host.Lacks;
import reprose.host.Options;

/** A camera of the first API that sees a grey gradient. There is none of the second. */
@SuppressWarnings("deprecation")
public final class Cameras {
  /** Far fewer than a phone's, since the app works on each while the clock stands still. */
  private static final long FRAME_MILLIS = 250;

  private static final Runnable NEXT_FRAME = Cameras::deliverFrame;
  private static final Queue<byte[]> buffers = new ArrayDeque<>();
  private static Camera previewing;
  private static Camera.PreviewCallback callback;
  private static String callbackKind;

  private Cameras() {}

  static synchronized void prepare() {
    previewing = null;
    callback = null;
    buffers.clear();
    for (int facing :
        new int[] {Camera.CameraInfo.CAMERA_FACING_BACK, Camera.CameraInfo.CAMERA_FACING_FRONT}) {
      Camera.CameraInfo info = new Camera.CameraInfo();
      info.facing = facing;
      ShadowCamera.addCameraInfo(facing, info);
    }
  }

  @Hook("android.hardware.Camera#open")
  public static void open(Call call) {
    if (!Permissions.isGranted("android.permission.CAMERA"))
      throw Failures.asAndroid(new RuntimeException("Fail to connect to camera service"));
  }

  @Hook(
      "android.hardware.Camera#setPreviewCallback,setOneShotPreviewCallback,setPreviewCallbackWithBuffer")
  public static synchronized void listen(Call call) {
    callback = call.arg(0);
    callbackKind = call.method;
    if (callback == null) buffers.clear();
  }

  @Hook("android.hardware.Camera#addCallbackBuffer")
  public static synchronized Object addBuffer(Call call) {
    if (call.args[0] instanceof byte[] buffer) buffers.add(buffer);
    return null;
  }

  @Hook("android.hardware.Camera#startPreview,stopPreview,release")
  public static synchronized void preview(Call call) {
    previewing = call.method.equals("startPreview") ? call.self() : null;
    MainLoop.handler().removeCallbacks(NEXT_FRAME);
    if (previewing != null) MainLoop.handler().postDelayed(NEXT_FRAME, FRAME_MILLIS / 2);
  }

  @Hook("android.hardware.Camera#autoFocus")
  public static Object focus(Call call) {
    Camera.AutoFocusCallback focused = call.arg(0);
    if (focused != null)
      MainLoop.handler().postDelayed(() -> focused.onAutoFocus(true, call.self()), FRAME_MILLIS);
    return null;
  }

  @Hook("android.hardware.Camera#takePicture")
  public static Object takePicture(Call call) {
    Camera.ShutterCallback shutter = call.arg(0);
    Camera.PictureCallback taken = call.arg(call.args.length - 1);
    preview(call);
    if (shutter != null) MainLoop.post(shutter::onShutter);
    if (taken != null) MainLoop.post(() -> taken.onPictureTaken(picture(), call.self()));
    return null;
  }

  @Hook(
      "android.hardware.camera2.CameraManager#getCameraIdList,getCameraCharacteristics,openCamera")
  public static void askForSecondApi(Call call) {
    Lacks.answersEmptily("a camera of the camera2 API");
  }

  private static void deliverFrame() {
    Camera camera;
    Camera.PreviewCallback receiver;
    byte[] frame;
    synchronized (Cameras.class) {
      camera = previewing;
      receiver = callback;
      if (camera == null) return;
      MainLoop.handler().postDelayed(NEXT_FRAME, FRAME_MILLIS);
      frame = receiver == null ? null : frame(camera.getParameters().getPreviewSize());
      if (frame == null) return;
      if (callbackKind.contains("OneShot")) callback = null;
    }
    receiver.onPreviewFrame(frame, camera);
  }

  /** In NV21: the brightness of each pixel, then half as many bytes of colour. */
  private static byte[] frame(Camera.Size size) {
    int pixels = size.width * size.height;
    byte[] frame = callbackKind.endsWith("WithBuffer") ? buffers.poll() : new byte[pixels * 3 / 2];
    if (frame == null || frame.length < pixels) return null;
    for (int y = 0; y < size.height; y++)
      Arrays.fill(frame, y * size.width, (y + 1) * size.width, (byte) (y * 255 / size.height));
    Arrays.fill(frame, pixels, frame.length, Byte.MIN_VALUE);
    return frame;
  }

  private static byte[] picture() {
    if (!Options.DRAWS) return SamplePicture.PNG.clone();
    ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
    SamplePicture.bitmap().compress(Bitmap.CompressFormat.JPEG, 90, jpeg);
    return jpeg.toByteArray();
  }
}
