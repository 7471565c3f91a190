package reprose.system;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import reprose.boot.Redirect;
import reprose.host.Failures;
import reprose.host.Options;

/** Where the JDK's lists and Android's differ in when they throw. */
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
      present(list, "sort").sort(order);
      return;
    }
    T[] sorted = (T[]) present(list, "toArray").toArray();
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
        : present(list, "toArray").toArray();
  }

  @Redirect(List.class)
  public static <T> Iterator<T> iterator(List<T> list) {
    Iterator<T> elements = present(list, "iterator").iterator();
    return list.getClass() == ArrayList.class ? new Counted<>(elements, list.size()) : elements;
  }

  @Redirect(ArrayList.class)
  public static <T> Iterator<T> iterator(ArrayList<T> list) {
    return iterator((List<T>) list);
  }

  /** Android's goes by the size at its start, so a change during the last round goes unnoticed. */
  private static final class Counted<T> implements Iterator<T> {
    private final Iterator<T> elements;
    private int left;

    Counted(Iterator<T> elements, int size) {
      this.elements = elements;
      left = size;
    }

    @Override
    public boolean hasNext() {
      return left > 0;
    }

    @Override
    public T next() {
      left--;
      return elements.next();
    }

    @Override
    public void remove() {
      elements.remove();
    }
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
    if (present(list, method).isEmpty()) throw Failures.asAndroid(new NoSuchElementException());
    return list;
  }

  private static <T> List<T> present(List<T> list, String method) {
    if (list == null)
      throw Failures.asAndroid(
          new NullPointerException("Cannot invoke \"java.util.List." + method + "()\""));
    return list;
  }
}
