package reprose.host;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import reprose.boot.Redirect;

/** Every hook and redirect, read from our class files: loading them would load their targets. */
final class HookTable {
  record Handler(String owner, String name, String descriptor, boolean after) {}

  /** By the hooked class, then by the method's name. */
  final Map<String, Map<String, List<Handler>>> hooks = new HashMap<>();

  /**
   * By the calling class, then by {@code owner.name(parameters)result}, with any receiver first.
   */
  final Map<String, Map<String, Handler>> redirects = new HashMap<>();

  HookTable(List<String> jars) throws IOException {
    for (String jar : jars) {
      try (ZipFile zip = new ZipFile(jar)) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          if (!entry.getName().endsWith(".class") || entry.getName().contains("$")) continue;
          try (InputStream in = zip.getInputStream(entry)) {
            ClassNode node = new ClassNode();
            new ClassReader(in).accept(node, ClassReader.SKIP_CODE);
            for (MethodNode method : node.methods) read(node.name, method);
          }
        }
      }
    }
  }

  private void read(String owner, MethodNode method) {
    if (method.invisibleAnnotations == null) return;
    for (AnnotationNode annotation : method.invisibleAnnotations) {
      Handler handler =
          new Handler(owner, method.name, method.desc, value(annotation, "after", false));
      if (annotation.desc.equals("Lreprose/boot/Hook;")) {
        for (String target : value(annotation, "value", List.<String>of()))
          addHook(target, handler);
      } else if (annotation.desc.equals("Lreprose/boot/Redirect;")) {
        String callee = value(annotation, "value", Type.VOID_TYPE).getInternalName();
        for (String caller : value(annotation, "in", List.of(Redirect.APP))) {
          inner(redirects, caller).put(callee + "." + method.name + method.desc, handler);
        }
      }
    }
  }

  private void addHook(String target, Handler handler) {
    String[] parts = target.split("#");
    Map<String, List<Handler>> ofClass = inner(hooks, parts[0]);
    for (String name : parts[1].split(",")) {
      ofClass.putIfAbsent(name, new ArrayList<>());
      ofClass.get(name).add(handler);
    }
  }

  private static <T> Map<String, T> inner(Map<String, Map<String, T>> table, String className) {
    String name = className.replace('.', '/');
    table.putIfAbsent(name, new HashMap<>());
    return table.get(name);
  }

  @SuppressWarnings("unchecked")
  private static <T> T value(AnnotationNode annotation, String name, T otherwise) {
    int at = annotation.values == null ? -1 : annotation.values.indexOf(name);
    return at < 0 ? otherwise : (T) annotation.values.get(at + 1);
  }
}
