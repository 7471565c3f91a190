package reprose.system;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import reprose.boot.Redirect;
import reprose.host.Failures;
import reprose.host.Options;

/** Where the JDK's collections would throw at an app, and Android's do not. */
public final class JavaLibrary {
  private static final Class<?> ARRAY_AS_LIST = Arrays.asList().getClass();

  private JavaLibrary() {}

  @Redirect(Collections.class)
  public static <T> void sort(List<T> list) {
    sort(list, null);
  }

  /** For an app that targets Android 7 or less, sorting does not upset an iterator. */
  @Redirect(Collections.class)
  @SuppressWarnings("unchecked")
  public static <T> void sort(List<T> list, Comparator<? super T> order) {
    if (Options.API >= 26 && Options.TARGET_SDK >= 26) {
      list.sort(order);
      return;
    }
    T[] sorted = (T[]) list.toArray();
    Arrays.sort(sorted, order);
    ListIterator<T> places = list.listIterator();
    for (T element : sorted) {
      places.next();
      places.set(element);
    }
  }

  /** Apps cast the result, which on Android has the type of the array behind the list. */
  @Redirect(List.class)
  public static Object[] toArray(List<?> list) {
    return list != null && list.getClass() == ARRAY_AS_LIST
        ? Reflect.<Object[]>get(list, "a").clone()
        : present(list).toArray();
  }

  /** Android 15 has these two from Java 21, and Kotlin's compiler prefers them to its own. */
  @Redirect(List.class)
  public static Object removeFirst(List<?> list) {
    return filled(list, "removeFirst").remove(0);
  }

  @Redirect(List.class)
  public static Object removeLast(List<?> list) {
    return filled(list, "removeLast").remove(list.size() - 1);
  }

  private static List<?> filled(List<?> list, String method) {
    if (Options.API < 35)
      throw Failures.asAndroid(
          new NoSuchMethodError("No interface method " + method + "() in class Ljava/util/List;"));
    if (present(list).isEmpty()) throw Failures.asAndroid(new NoSuchElementException());
    return list;
  }

  private static List<?> present(List<?> list) {
    if (list == null) throw Failures.asAndroid(new NullPointerException("the list is null"));
    return list;
  }
}
