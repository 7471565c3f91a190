package reprose.boot;

/** Array instructions of dex code that do not name their element type, as class files must. */
public final class DexArrays {
  private DexArrays() {}

  public static int get(Object array, int index) {
    return array instanceof float[] floats
        ? Float.floatToRawIntBits(floats[index])
        : ((int[]) array)[index];
  }

  public static long getWide(Object array, int index) {
    return array instanceof double[] doubles
        ? Double.doubleToRawLongBits(doubles[index])
        : ((long[]) array)[index];
  }

  public static void put(Object array, int index, int bits) {
    if (array instanceof float[] floats) floats[index] = Float.intBitsToFloat(bits);
    else ((int[]) array)[index] = bits;
  }

  public static void putWide(Object array, int index, long bits) {
    if (array instanceof double[] doubles) doubles[index] = Double.longBitsToDouble(bits);
    else ((long[]) array)[index] = bits;
  }

  /** Each element is {@code width} characters of {@code data}, highest bits first. */
  public static void fill(Object array, int start, int width, String data) {
    for (int at = 0, index = start; at < data.length(); index++) {
      long bits = 0;
      for (int end = at + width; at < end; at++) bits = bits << 16 | data.charAt(at);
      if (width == 4) putWide(array, index, bits);
      else if (width == 2) put(array, index, (int) bits);
      else if (array instanceof byte[] bytes) bytes[index] = (byte) bits;
      else if (array instanceof char[] chars) chars[index] = (char) bits;
      else if (array instanceof short[] shorts) shorts[index] = (short) bits;
      else ((boolean[]) array)[index] = bits != 0;
    }
  }
}
