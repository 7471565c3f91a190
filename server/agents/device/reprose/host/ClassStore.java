package reprose.host;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * Classes that were costly to make, kept in one file that several JVMs append to at once.
 *
 * <p>A record is written by a single call and has a checksum, so a torn one is passed over. The
 * file is opened before the jail closes, and the app has no path to it.
 */
final class ClassStore {
  private static final int MAGIC = 0x52505253;
  private static final int HEADER = 4 * Integer.BYTES;

  private final Map<String, byte[]> classes = new ConcurrentHashMap<>();
  private final FileOutputStream out;
  private final FileInputStream in;

  ClassStore(String file) throws IOException {
    out = new FileOutputStream(file, true);
    in = new FileInputStream(file);
  }

  /** Null if no JVM has made it yet. */
  byte[] peek(String name) {
    if (!classes.containsKey(name)) readNewRecords();
    return classes.get(name);
  }

  byte[] get(String name, Supplier<byte[]> make) {
    byte[] bytes = peek(name);
    if (bytes == null) {
      bytes = make.get();
      classes.put(name, bytes);
      append(name, bytes);
    }
    return bytes;
  }

  private void append(String name, byte[] bytes) {
    byte[] key = name.getBytes(StandardCharsets.UTF_8);
    ByteBuffer record = ByteBuffer.allocate(HEADER + key.length + bytes.length);
    record.putInt(MAGIC).putInt(key.length).putInt(bytes.length).putInt(0).put(key).put(bytes);
    record.putInt(HEADER - Integer.BYTES, checksum(record.array(), HEADER, record.capacity()));
    try {
      out.write(record.array());
    } catch (IOException full) {
      // The class will be made again next time.
    }
  }

  private synchronized void readNewRecords() {
    byte[] data;
    try {
      data = in.readNBytes(in.available());
    } catch (IOException unreadable) {
      return;
    }
    ByteBuffer view = ByteBuffer.wrap(data);
    for (int at = 0; at + HEADER <= data.length; at++) {
      if (view.getInt(at) != MAGIC) continue;
      int key = at + HEADER;
      int value = key + view.getInt(at + 4);
      int end = value + view.getInt(at + 8);
      if (value < key || end < value || end > data.length) continue;
      if (view.getInt(at + 12) != checksum(data, key, end)) continue;
      String name = new String(data, key, value - key, StandardCharsets.UTF_8);
      classes.putIfAbsent(name, Arrays.copyOfRange(data, value, end));
      at = end - 1;
    }
  }

  private static int checksum(byte[] data, int from, int to) {
    CRC32 crc = new CRC32();
    crc.update(data, from, to - from);
    return (int) crc.getValue();
  }
}
