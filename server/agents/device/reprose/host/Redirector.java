package reprose.host;

import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import reprose.host.HookTable.Handler;

/** Rewrites the calls in a class that a {@link reprose.boot.Redirect} claims. */
final class Redirector extends ClassVisitor implements Opcodes {
  private final Map<String, Handler> redirects;

  Redirector(ClassVisitor next, Map<String, Handler> redirects) {
    super(ASM9, next);
    this.redirects = redirects;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean onInterface) {
        Handler to = owner.startsWith("java/") ? find(opcode, owner, name, descriptor) : null;
        if (to == null) super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
        else super.visitMethodInsn(INVOKESTATIC, to.owner(), name, to.descriptor(), false);
      }
    };
  }

  private Handler find(int opcode, String owner, String name, String descriptor) {
    String receiver = opcode == INVOKESTATIC ? "" : "L" + owner + ";";
    return redirects.get(owner + "." + name + "(" + receiver + descriptor.substring(1));
  }
}
