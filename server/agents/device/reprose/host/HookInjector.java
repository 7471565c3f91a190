package reprose.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import reprose.boot.Call;
import reprose.host.HookTable.Handler;

/** Writes the calls of a class's hooks into its methods. */
final class HookInjector extends ClassVisitor implements Opcodes {
  private static final Type CALL = Type.getType(Call.class);
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Method NEW_CALL = Method.getMethod("void <init>(String, Object, Object[])");

  private final String className;
  private final Map<String, List<Handler>> hooks;

  HookInjector(ClassVisitor next, String className, Map<String, List<Handler>> hooks) {
    super(ASM9, next);
    this.className = className;
    this.hooks = hooks;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    return hooks.containsKey(name) ? new Hooked(next, access, name, descriptor) : next;
  }

  private final class Hooked extends GeneratorAdapter {
    private final List<Object> entry;
    private int call;

    Hooked(MethodVisitor next, int access, String name, String descriptor) {
      super(ASM9, next, access, name, descriptor);
      entry =
          new ArrayList<>(new AnalyzerAdapter(className, access, name, descriptor, null).locals);
      // It lists the second half of a long or a double, which a frame does not.
      entry.removeIf(TOP::equals);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      call = newLocal(CALL);
      newInstance(CALL);
      dup();
      push(getName());
      if ((getAccess() & ACC_STATIC) == 0) loadThis();
      else push((String) null);
      loadArgArray();
      invokeConstructor(CALL, NEW_CALL);
      storeLocal(call);
      for (Handler hook : hooks.get(getName())) {
        if (hook.after()) continue;
        invoke(hook);
        if (!hook.descriptor().endsWith("V")) returnUnlessProceeding();
      }
      Type[] parameters = getArgumentTypes();
      for (int index = 0; index < parameters.length; index++) {
        loadLocal(call);
        getField(CALL, "args", Type.getType(Object[].class));
        push(index);
        arrayLoad(OBJECT);
        unbox(parameters[index]);
        storeArg(index);
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= IRETURN && opcode <= RETURN) {
        for (Handler hook : hooks.get(getName())) {
          if (hook.after()) offerResultTo(hook);
        }
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 10, locals);
    }

    private void returnUnlessProceeding() {
      Label proceed = new Label();
      dup();
      getStatic(CALL, "PROCEED", OBJECT);
      ifCmp(OBJECT, EQ, proceed);
      unboxResult();
      returnValue();
      mark(proceed);
      // Recent JVMs verify a class that is patched after loading, whatever their flags say.
      Object[] locals = entry.toArray();
      visitFrame(F_NEW, locals.length, locals, 1, new Object[] {OBJECT.getInternalName()});
      pop();
    }

    private void offerResultTo(Handler hook) {
      box(getReturnType());
      loadLocal(call);
      swap();
      putField(CALL, "result", OBJECT);
      invoke(hook);
      loadLocal(call);
      getField(CALL, "result", OBJECT);
      unboxResult();
    }

    private void unboxResult() {
      if (getReturnType().getSort() == Type.VOID) pop();
      else unbox(getReturnType());
    }

    private void invoke(Handler hook) {
      loadLocal(call);
      invokeStatic(Type.getObjectType(hook.owner()), new Method(hook.name(), hook.descriptor()));
    }
  }
}
