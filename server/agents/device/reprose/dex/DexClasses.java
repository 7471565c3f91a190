package reprose.dex;

import com.googlecode.d2j.DexType;
import com.googlecode.d2j.Method;
import com.googlecode.d2j.node.DexAnnotationNode;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** The classes in an APK's dex files, by internal name. Each is read only when it is asked for. */
public final class DexClasses {
  private static final int EVERYTHING =
      DexFileReader.DONT_SANITIZE_NAMES | DexFileReader.KEEP_CLINIT;
  private static final int OUTLINE = EVERYTHING | DexFileReader.SKIP_CODE;

  private record Place(DexFileReader file, int index) {
    DexClassNode read(int parts) {
      DexFileNode holder = new DexFileNode();
      file.accept(holder, index, parts);
      return holder.clzs.get(0);
    }
  }

  private final NavigableMap<String, Place> places = new TreeMap<>();
  private final Map<String, DexClassNode> outlines = new HashMap<>();
  private final Predicate<String> isPlatformInterface;

  public DexClasses(String apk, Predicate<String> isPlatformInterface) throws IOException {
    this.isPlatformInterface = isPlatformInterface;
    try (ZipFile zip = new ZipFile(apk)) {
      ZipEntry entry = zip.getEntry("classes.dex");
      for (int next = 2; entry != null; entry = zip.getEntry("classes" + next++ + ".dex")) {
        try (InputStream in = zip.getInputStream(entry)) {
          DexFileReader file = new DexFileReader(in.readAllBytes());
          int index = 0;
          for (String descriptor : file.getClassNames()) {
            places.putIfAbsent(Instructions.internal(descriptor), new Place(file, index++));
          }
        }
      }
    }
  }

  public Set<String> names() {
    return places.keySet();
  }

  public synchronized byte[] translate(String name, UnaryOperator<ClassVisitor> rewrite) {
    DexClassNode node = places.get(name).read(EVERYTHING);
    return new ClassTranslator(this).translate(node, family(name), rewrite);
  }

  /** The class, or the nearest of its superclasses in the APK, that has such a method; or null. */
  public synchronized String declarer(String name, String method) {
    for (DexClassNode node = outline(name); node != null; node = outline(superclass(node))) {
      if (node.methods != null
          && node.methods.stream().anyMatch(each -> each.method.getName().equals(method))) {
        return Instructions.internal(node.className);
      }
    }
    return null;
  }

  /** With its code, or null if the APK lacks it. */
  synchronized DexClassNode read(String name) {
    return places.containsKey(name) ? places.get(name).read(EVERYTHING) : null;
  }

  boolean isInterface(String name) {
    DexClassNode node = outline(name);
    return node == null
        ? isPlatformInterface.test(name)
        : (node.access & Opcodes.ACC_INTERFACE) != 0;
  }

  /** A subclass of Thread calls {@code sleep} by its own name, which would escape redirection. */
  String ownerOfStatic(String name, String method) {
    if (!method.equals("sleep") || declarer(name, method) != null) return name;
    String owner = name;
    while (outline(owner) != null) owner = superclass(outline(owner));
    return owner.equals("android/os/HandlerThread") ? "java/lang/Thread" : owner;
  }

  /** The JVM insists that a nested class and its outer class each name the other. */
  private DexFileNode family(String name) {
    List<String> names = new ArrayList<>(List.of(name));
    for (int i = 0; i < names.size(); i++) {
      for (String outer : mentioned(names.get(i), "Ldalvik/annotation/Enclosing")) {
        if (!names.contains(outer)) names.add(outer);
      }
    }
    names.addAll(mentioned(name, "Ldalvik/annotation/MemberClasses;"));
    names.addAll(places.subMap(name + "$", name + "%").keySet());
    DexFileNode family = new DexFileNode();
    for (String member : names) {
      if (outline(member) != null && !family.clzs.contains(outline(member))) {
        family.clzs.add(outline(member));
      }
    }
    return family;
  }

  private List<String> mentioned(String name, String annotationPrefix) {
    List<String> found = new ArrayList<>();
    DexClassNode node = outline(name);
    if (node == null || node.anns == null) return found;
    for (DexAnnotationNode annotation : node.anns) {
      if (!annotation.type.startsWith(annotationPrefix) || annotation.items.isEmpty()) continue;
      Object value = annotation.items.get(0).value;
      for (Object each : value instanceof Object[] many ? many : new Object[] {value}) {
        if (each instanceof DexType type) found.add(Instructions.internal(type.desc));
        if (each instanceof Method method) found.add(Instructions.internal(method.getOwner()));
      }
    }
    return found;
  }

  private DexClassNode outline(String name) {
    Place place = places.get(name);
    return place == null ? null : outlines.computeIfAbsent(name, unused -> place.read(OUTLINE));
  }

  private static String superclass(DexClassNode node) {
    return node.superClass == null ? "" : Instructions.internal(node.superClass);
  }
}
