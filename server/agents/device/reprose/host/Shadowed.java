package reprose.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Which framework methods are left to Robolectric's shadows. */
final class Shadowed {
  private static final String EVERY_METHOD = "*";

  /** Their shadows fake or record what Android's own code does properly here. */
  private static final Set<String> REAL =
      Set.of(
          "android/animation/ValueAnimator",
          "android/app/Activity",
          "android/app/ActivityGroup",
          "android/app/AlertDialog",
          "android/app/DatePickerDialog",
          "android/app/Dialog",
          "android/app/IntentService",
          "android/app/ProgressDialog",
          "android/app/Service",
          "android/app/TabActivity",
          "android/app/TimePickerDialog",
          "android/content/AsyncQueryHandler",
          "android/content/AsyncTaskLoader",
          "android/database/CursorWrapper",
          "android/os/AsyncTask",
          "android/os/CountDownTimer",
          "android/os/ResultReceiver",
          "android/view/GestureDetector",
          "android/view/ScaleGestureDetector",
          "android/view/View",
          "android/view/ViewGroup",
          "android/view/accessibility/AccessibilityNodeInfo",
          "android/view/animation/AnimationUtils",
          "com/android/internal/app/AlertController");

  /** Widgets are real too, except those that need a system service. */
  private static final Set<String> FAKE_WIDGETS =
      Set.of("android/widget/Toast", "android/widget/VideoView", "android/widget/Magnifier");

  private final ClassStore store;
  private Set<String> methods;

  Shadowed(ClassStore store) {
    this.store = store;
  }

  synchronized boolean contains(String className, String method) {
    if (className.equals("android/view/View")) return method.equals("getWindowId");
    if (REAL.contains(className)) return false;
    if (className.startsWith("android/widget/") && !FAKE_WIDGETS.contains(className)) return false;
    if (methods == null) {
      String list =
          new String(store.get("shadowed methods", Shadowed::scan), StandardCharsets.UTF_8);
      methods = new HashSet<>(List.of(list.split("\n")));
    }
    return methods.contains(className + "." + method)
        || methods.contains(className + "." + EVERY_METHOD);
  }

  /** Errs towards "shadowed", which only costs time: any method of a shadow or its superclasses. */
  private static byte[] scan() {
    Map<String, ClassNode> shadows = readShadows();
    Set<String> found = new HashSet<>();
    for (ClassNode shadow : shadows.values()) {
      Object target = value(shadow.visibleAnnotations, "className");
      if (target == null) target = value(shadow.visibleAnnotations, "value");
      String name = target instanceof Type type ? type.getInternalName() : String.valueOf(target);
      String prefix = name.replace('.', '/') + ".";
      if (Boolean.FALSE.equals(value(shadow.visibleAnnotations, "callThroughByDefault"))) {
        found.add(prefix + EVERY_METHOD);
      }
      for (ClassNode node = shadow;
          node != null && target != null;
          node = shadows.get(node.superName)) {
        for (MethodNode method : node.methods) {
          Object renamed = value(method.visibleAnnotations, "methodName");
          found.add(prefix + (renamed == null ? method.name : renamed));
        }
      }
    }
    return String.join("\n", found).getBytes(StandardCharsets.UTF_8);
  }

  private static Map<String, ClassNode> readShadows() {
    Map<String, ClassNode> shadows = new HashMap<>();
    try {
      JarURLConnection anchor =
          (JarURLConnection)
              ClassLoader.getSystemResource("org/robolectric/Shadows.class").openConnection();
      JarFile jar = anchor.getJarFile();
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().endsWith(".class")) continue;
        try (InputStream in = jar.getInputStream(entry)) {
          ClassNode node = new ClassNode();
          new ClassReader(in).accept(node, ClassReader.SKIP_CODE);
          shadows.put(node.name, node);
        }
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return shadows;
  }

  private static Object value(List<AnnotationNode> annotations, String name) {
    if (annotations == null) return null;
    for (AnnotationNode annotation : annotations) {
      if (!annotation.desc.startsWith("Lorg/robolectric/annotation/") || annotation.values == null)
        continue;
      int at = annotation.values.indexOf(name);
      if (at >= 0) return annotation.values.get(at + 1);
    }
    return null;
  }
}
