package reprose.host;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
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

  private record Entry(ByteBuffer data, int at) {
    int key() {
      return at + HEADER;
    }

    int value() {
      return key() + data.getInt(at + 4);
    }

    int end() {
      return value() + data.getInt(at + 8);
    }

    boolean fits() {
      return data.getInt(at) == MAGIC
          && key() <= value()
          && value() <= end()
          && end() <= data.limit();
    }

    /** Then the next record is found without reading this one. */
    boolean isFollowed() {
      return end() + HEADER <= data.limit() && data.getInt(end()) == MAGIC;
    }

    int checksum() {
      CRC32 crc = new CRC32();
      crc.update(data.slice(key(), end() - key()));
      return (int) crc.getValue();
    }

    boolean isSound() {
      return data.getInt(at + 12) == checksum();
    }

    byte[] copy(int from, int to) {
      byte[] bytes = new byte[to - from];
      data.get(from, bytes);
      return bytes;
    }
  }

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final FileOutputStream out;
  private final FileInputStream in;

  ClassStore(String file) throws IOException {
    out = new FileOutputStream(file, true);
    in = new FileInputStream(file);
    // On the heap, the collector would copy tens of megabytes that are mostly never asked for.
    FileChannel channel = in.getChannel();
    long size = Math.min(channel.size(), Integer.MAX_VALUE - HEADER);
    index(channel.map(FileChannel.MapMode.READ_ONLY, 0, size));
    channel.position(size);
  }

  boolean has(String name) {
    return entries.containsKey(name);
  }

  /** Null if no JVM has made it yet. */
  byte[] peek(String name) {
    if (!entries.containsKey(name)) readNewRecords();
    Entry entry = entries.get(name);
    return entry != null && entry.isSound() ? entry.copy(entry.value(), entry.end()) : null;
  }

  byte[] get(String name, Supplier<byte[]> make) {
    byte[] bytes = peek(name);
    if (bytes == null) {
      bytes = make.get();
      append(name, bytes);
    }
    return bytes;
  }

  private void append(String name, byte[] bytes) {
    byte[] key = name.getBytes(StandardCharsets.UTF_8);
    ByteBuffer record = ByteBuffer.allocate(HEADER + key.length + bytes.length);
    record.putInt(MAGIC).putInt(key.length).putInt(bytes.length).putInt(0).put(key).put(bytes);
    Entry entry = new Entry(record, 0);
    record.putInt(HEADER - Integer.BYTES, entry.checksum());
    entries.put(name, entry);
    try {
      out.write(record.array());
    } catch (IOException full) {
      // The class will be made again next time.
    }
  }

  private synchronized void readNewRecords() {
    try {
      index(ByteBuffer.wrap(in.readNBytes(in.available())));
    } catch (IOException unreadable) {
      // What is not found is made.
    }
  }

  /** A later record goes over an earlier one, which may be damaged. */
  private void index(ByteBuffer data) {
    for (int at = 0; at + HEADER <= data.limit(); at++) {
      Entry entry = new Entry(data, at);
      if (!entry.fits() || !entry.isFollowed() && !entry.isSound()) continue;
      byte[] name = entry.copy(entry.key(), entry.value());
      entries.put(new String(name, StandardCharsets.UTF_8), entry);
      at = entry.end() - 1;
    }
  }
}
