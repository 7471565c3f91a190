package reprose.system;

import android.graphics.Bitmap;
import android.graphics.BitmapFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** A grey gradient. It is written out here because old Android versions cannot draw one. */
final class SamplePicture {
  private static final int WIDTH = 320;
  private static final int HEIGHT = 240;

  static final byte[] PNG = encode();

  private SamplePicture() {}

  static Bitmap bitmap() {
    return BitmapFactory.decodeByteArray(PNG, 0, PNG.length);
  }

  private static byte[] encode() {
    // Each row starts with the number of its filter, which is none.
    byte[] rows = new byte[(WIDTH + 1) * HEIGHT];
    for (int y = 0; y < HEIGHT; y++)
      Arrays.fill(rows, y * (WIDTH + 1) + 1, (y + 1) * (WIDTH + 1), (byte) y);
    Deflater deflater = new Deflater();
    deflater.setInput(rows);
    deflater.finish();
    byte[] packed = new byte[rows.length];
    int length = deflater.deflate(packed);
    deflater.end();
    ByteBuffer png = ByteBuffer.allocate(length + 64).putLong(0x89504E470D0A1A0AL);
    addChunk(
        png,
        "IHDR",
        ByteBuffer.allocate(13).putInt(WIDTH).putInt(HEIGHT).put((byte) Byte.SIZE).array());
    addChunk(png, "IDAT", Arrays.copyOf(packed, length));
    addChunk(png, "IEND", new byte[0]);
    return Arrays.copyOf(png.array(), png.position());
  }

  private static void addChunk(ByteBuffer png, String name, byte[] data) {
    int start = png.putInt(data.length).position();
    png.put(name.getBytes(StandardCharsets.US_ASCII)).put(data);
    CRC32 crc = new CRC32();
    crc.update(png.array(), start, png.position() - start);
    png.putInt((int) crc.getValue());
  }
}
