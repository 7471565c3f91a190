package reprose.boot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Sends calls of a method to this public static one, which has the same name and parameters, with
 * any receiver first.
 */
@Target(ElementType.METHOD)
public @interface Redirect {
  /** Stands for every class of the APK. */
  String APP = "app";

  /** The class that has the method. */
  Class<?> value();

  /** The classes whose calls are redirected. */
  String[] in() default APP;
}
