package reprose.host;

import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Robolectric reaches the body of every framework method through invokedynamic, in case it has a
 * shadow, and linking those call sites is most of its start-up. This calls the others directly.
 */
final class DirectLinker extends ClassVisitor implements Opcodes {
  private static final String INITIALISER = "__staticInitializer__";

  private final String className;
  private final Shadowed shadowed;
  private boolean isInterface;

  DirectLinker(ClassVisitor next, String className, Shadowed shadowed) {
    super(ASM9, next);
    this.className = className;
    this.shadowed = shadowed;
  }

  static boolean appliesTo(String name) {
    return name.startsWith("android/")
        || name.startsWith("com/android/")
        || name.startsWith("libcore/")
        || name.startsWith("dalvik/")
        || name.startsWith("org/kxml2/")
        || name.startsWith("org/apache/http/");
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    isInterface = (access & ACC_INTERFACE) != 0;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      /**
       * Robolectric finds a static initialiser by reflection, which loads every type that the class
       * names.
       */
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean onInterface) {
        if (name.equals("classInitializing")
            && !isInterface
            && !shadowed.contains(className, INITIALISER)) {
          visitInsn(POP);
          super.visitMethodInsn(INVOKESTATIC, className, INITIALISER, "()V", false);
        } else {
          super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
        }
      }

      @Override
      public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 1, locals);
      }

      @Override
      public void visitInvokeDynamicInsn(
          String name, String descriptor, Handle link, Object... args) {
        boolean intercepted = link.getName().equals("bootstrapIntrinsic");
        if (isPlainBody(link, args) && !shadowed.contains(className, name)) {
          Handle body = (Handle) args[0];
          int opcode = body.getTag() == H_INVOKESTATIC ? INVOKESTATIC : INVOKESPECIAL;
          visitMethodInsn(
              opcode, body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
        } else if (intercepted && name.equals("arraycopy")) {
          String untyped = "(Ljava/lang/Object;ILjava/lang/Object;II)V";
          visitMethodInsn(INVOKESTATIC, "java/lang/System", name, untyped, false);
        } else if (intercepted && (name.equals("currentTimeMillis") || name.equals("nanoTime"))) {
          // Robolectric's date is its uptime, in 1970.
          visitMethodInsn(INVOKESTATIC, "reprose/boot/VirtualTime", name, descriptor, false);
        } else {
          super.visitInvokeDynamicInsn(name, descriptor, link, args);
          if (!intercepted && isNative(args) && givesNull(name, descriptor)) {
            visitLdcInsn(className.replace('/', '.'));
            super.visitMethodInsn(
                INVOKESTATIC, "reprose/host/Lacks", "nativeSideOf", "(Ljava/lang/String;)V", false);
          }
        }
      }
    };
  }

  /** Whether this native method is one that Robolectric has neither code nor a shadow for. */
  private boolean givesNull(String method, String descriptor) {
    return className.matches("android/(media|hardware|opengl|drm|mtp|renderscript)/.*")
        && Type.getReturnType(descriptor).getSort() >= Type.ARRAY
        && !shadowed.contains(className, method);
  }

  private static boolean isNative(Object[] args) {
    return args.length > 1 && args[1].equals(1);
  }

  private static boolean isPlainBody(Handle link, Object[] args) {
    return link.getOwner().endsWith("/InvokeDynamicSupport")
        && (link.getName().equals("bootstrap") || link.getName().equals("bootstrapStatic"))
        && !isNative(args);
  }
}
