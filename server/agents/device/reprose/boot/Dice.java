package reprose.boot;

import java.util.concurrent.atomic.AtomicLong;

/** Makes a {@code Random} without a seed give the same numbers on every replay. */
public final class Dice {
  private static final AtomicLong made = new AtomicLong();

  private Dice() {}

  public static void rewind() {
    made.set(0);
  }

  @Hook("java.util.Random#seedUniquifier")
  public static Object seed(Call call) {
    return made.incrementAndGet() * 0x9E3779B97F4A7C15L;
  }
}
