package reprose.boot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Runs a public static method, which takes a {@link Call}, at the start of other classes' methods.
 *
 * <p>A hook that returns a value replaces the method, unless the value is {@link Call#PROCEED}. A
 * void hook only watches, throws, or changes arguments. Unlike Robolectric's shadows, a hook goes
 * by name alone, so one serves every Android version, and it reaches the JDK too.
 */
@Target(ElementType.METHOD)
public @interface Hook {
  /** Each is {@code pkg.Class#method,method}, and covers every overload. */
  String[] value();

  /** Runs when the method returns instead, and may replace {@link Call#result}. */
  boolean after() default false;
}
