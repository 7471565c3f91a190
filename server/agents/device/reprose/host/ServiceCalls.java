package reprose.host;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Robolectric leaves many of the system's services null, or lets them answer null, where no phone
 * does. This makes each call of one by the framework get an empty answer instead.
 */
final class ServiceCalls extends ClassVisitor implements Opcodes {
  /** How interfaces from AIDL are named. */
  private static final Pattern SERVICE =
      Pattern.compile(
          "(android|com/android)/.*/I(?!Binder$|Interface$|ContentProvider$|CU)[A-Z][a-z]\\w*");

  private static final Type IDLE = Type.getObjectType("reprose/system/IdleServices");
  private static final Method OR_NOTHING = Method.getMethod("Object orNothing(Object, Class)");

  private record Target(String owner, String name, String descriptor) {}

  private final Map<Target, Method> bridges = new LinkedHashMap<>();
  private String className;
  private boolean isInterface;

  ServiceCalls(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    className = name;
    isInterface = (access & ACC_INTERFACE) != 0;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean onInterface) {
        if (opcode != INVOKEINTERFACE || isInterface || !SERVICE.matcher(owner).matches()) {
          super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
          return;
        }
        String withReceiver = "(L" + owner + ";" + descriptor.substring(1);
        Method bridge =
            bridges.computeIfAbsent(
                new Target(owner, name, descriptor),
                unused -> new Method("$$robo$service$" + name, withReceiver));
        super.visitMethodInsn(INVOKESTATIC, className, bridge.getName(), withReceiver, false);
      }
    };
  }

  @Override
  public void visitEnd() {
    bridges.forEach(this::write);
    super.visitEnd();
  }

  private void write(Target target, Method bridge) {
    GeneratorAdapter code =
        new GeneratorAdapter(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, bridge, null, null, cv);
    Type result = bridge.getReturnType();
    boolean isObject = result.getSort() >= Type.ARRAY;
    Label absent = code.newLabel();
    code.loadArg(0);
    code.ifNull(absent);
    code.loadArgs();
    code.visitMethodInsn(INVOKEINTERFACE, target.owner, target.name, target.descriptor, true);
    returnOrNothing(code, result, isObject);
    code.mark(absent);
    switch (result.getSort()) {
      case Type.VOID -> {}
      case Type.LONG -> code.push(0L);
      case Type.FLOAT -> code.push(0f);
      case Type.DOUBLE -> code.push(0d);
      default -> code.visitInsn(isObject ? ACONST_NULL : ICONST_0);
    }
    returnOrNothing(code, result, isObject);
    int size = Type.getArgumentsAndReturnSizes(bridge.getDescriptor()) >> 2;
    code.visitMaxs(size + 2, size);
    code.visitEnd();
  }

  private static void returnOrNothing(GeneratorAdapter code, Type result, boolean isObject) {
    if (isObject) {
      code.push(result);
      code.invokeStatic(IDLE, OR_NOTHING);
      code.checkCast(result);
    }
    code.returnValue();
  }
}
