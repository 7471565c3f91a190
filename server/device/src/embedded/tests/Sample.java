import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntSupplier;

/** Prints the results of every kind of instruction. They depend on {@code args}, so none is folded. */
public final class Sample {
  private static final List<Object> out = new ArrayList<>();

  interface Shape {
    static Shape of(int side) {
      return side % 2 == 0 ? new Square(side) : new Line(side);
    }

    double area();

    default String describe() {
      return "area " + area();
    }
  }

  abstract static class Base {
    final List<Integer> sides = new ArrayList<>();
  }

  static final class Square extends Base implements Shape {
    Square(int side) {
      sides.add(side);
    }

    @Override
    public double area() {
      return sides.get(0) * sides.get(0);
    }

    @Override
    public String describe() {
      return "square of " + Shape.super.describe();
    }
  }

  static final class Line extends Base implements Shape {
    long length;

    Line(int length) {
      this.length = length;
    }

    @Override
    public double area() {
      return 0 * length;
    }
  }

  abstract static class Flat implements Shape {}

  /** R8 makes its call name the interface, which is not one of its own. */
  static final class Dot extends Flat {
    @Override
    public double area() {
      return 0;
    }

    @Override
    public String describe() {
      return "dot of " + super.describe();
    }
  }

  public static void main(String[] args) {
    for (int seed = -3 - args.length; seed < 5; seed++) {
      numbers(seed * 1_234_567, seed * 98_765_432_101L, seed / 3f, seed / 7d);
      arrays(seed);
      control(seed);
      out.add((seed == 2 ? new Dot() : Shape.of(seed)).describe());
    }
    List<String> words = new ArrayList<>(List.of("ccc", "a", "bb"));
    words.sort(Comparator.comparing(String::length));
    out.add(words);
    out.forEach(System.out::println);
  }

  private static void add(Object... values) {
    out.add(Arrays.deepToString(values));
  }

  private static void numbers(int i, long l, float f, double d) {
    add(i + 7, 7 - i, 3000 - i, i * i, i / 5, i % 5, i & 12, i | 12, ~i, -i, i << i, i >> 3, i >>> 3);
    add(l + i, l - i, l * l, l / 5, l % 5, l & i, l | i, l ^ i, ~l, -l, l << i, l >> i, l >>> i);
    add(f + 1, f - i, f * f, f / f, f % 0.4f, -f, d + f, d - l, d * d, d / d, d % 0.2, -d);
    add((long) i, (float) i, (double) i, (int) l, (float) l, (double) l, (int) f, (long) f);
    add((double) f, (int) d, (long) d, (float) d, (byte) i, (int) (char) i, (short) i);
    add(l < i, f < f / f, f > f / f, d <= d / d, d >= d / d, i <= 0, i >= 1, i > l, i == -i);
  }

  private static void arrays(int seed) {
    int at = seed & 3;
    int[] ints = {1, -2, 70_000, Integer.MIN_VALUE};
    long[] longs = {1, -2, 1L << 40, Long.MIN_VALUE};
    float[] floats = {0, -1.5f, Float.NaN, 1e20f};
    double[] doubles = {0, -1.5, Double.NaN, 1e200};
    byte[] bytes = {0, -1, 127, -128};
    short[] shorts = {0, -1, 300, Short.MIN_VALUE};
    char[] chars = {'a', '\uffff', '\0', 'z'};
    boolean[] flags = {true, false, true, true};
    ints[at]++;
    longs[at]--;
    floats[at] += seed;
    doubles[at] *= seed;
    bytes[at] += 100;
    shorts[at] -= 100;
    flags[at] ^= true;
    add(ints, longs, floats, doubles, bytes, shorts, (int) chars[at], flags, new int[at][2]);
    add(new boolean[at][1], long.class, void.class, double[].class);
  }

  private static void control(int seed) {
    Object maybe = seed > 0 ? "text" : null;
    int zero = seed > 1 ? 0 : seed;
    add(maybe == null, zero == 0, maybe instanceof String, maybe == out);
    switch (seed) {
      case 0, 1, 2 -> add("packed");
      case 3 -> add("three");
      default -> add("other");
    }
    switch (seed * 1000) {
      case -3000, 4000 -> add("sparse");
      default -> add("other");
    }
    IntSupplier quotient = () -> 10 / seed;
    try {
      synchronized (out) {
        add(quotient.getAsInt(), maybe.hashCode(), new int[2][seed]);
      }
    } catch (ArithmeticException | NullPointerException thrown) {
      add(thrown instanceof ArithmeticException);
    } finally {
      add("finally");
    }
  }
}
