package reprose.host;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.robolectric.internal.bytecode.SandboxClassLoader;
import reprose.boot.Redirect;

/** Applies hooks and redirects to the JDK, and to the framework as Robolectric loads it. */
final class Patcher implements ClassFileTransformer {
  private final HookTable table;
  private final ClassStore framework;
  private final Shadowed shadowed;

  Patcher() throws IOException {
    table = new HookTable(List.of(System.getProperty("reprose.jars").split(File.pathSeparator)));
    framework = new ClassStore(Options.FRAMEWORK_CLASSES);
    shadowed = new Shadowed(framework);
  }

  void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    Set<String> targets = new HashSet<>(table.hooks.keySet());
    targets.addAll(table.redirects.keySet());
    List<Class<?>> inJdk = new ArrayList<>();
    for (String name : targets) {
      if (!name.startsWith("java/") && !name.startsWith("sun/")) continue;
      try {
        inJdk.add(Class.forName(name.replace('/', '.'), false, null));
      } catch (ClassNotFoundException absent) {
        throw new IllegalStateException("this JDK lacks " + name + ", which the sandbox needs", absent);
      }
    }
    instrumentation.addTransformer(this, true);
    instrumentation.retransformClasses(inJdk.toArray(new Class<?>[0]));
  }

  ClassVisitor redirectAppCalls(ClassVisitor next) {
    return new Redirector(next, table.redirects.get(Redirect.APP));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    boolean sandboxed = loader instanceof SandboxClassLoader;
    if (name == null || loader != null && !sandboxed) return null;
    boolean isFramework = sandboxed && DirectLinker.appliesTo(name);
    if (!isFramework && !table.hooks.containsKey(name) && !table.redirects.containsKey(name)) {
      return null;
    }
    try {
      return sandboxed ? framework.get(name, () -> patch(name, bytes, true)) : patch(name, bytes, false);
    } catch (RuntimeException | LinkageError broken) {
      // The JVM would ignore this and load the class as it is, with a hole in the sandbox.
      Pipe.replyAndHalt(Failures.ofDevice(broken));
      return null;
    }
  }

  private byte[] patch(String name, byte[] bytes, boolean link) {
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor chain = writer;
    if (table.hooks.containsKey(name)) chain = new HookInjector(chain, table.hooks.get(name));
    if (table.redirects.containsKey(name)) chain = new Redirector(chain, table.redirects.get(name));
    if (link) chain = new DirectLinker(chain, name, shadowed);
    new ClassReader(bytes).accept(chain, ClassReader.SKIP_FRAMES);
    return writer.toByteArray();
  }
}
