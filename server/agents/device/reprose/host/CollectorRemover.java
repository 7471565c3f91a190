package reprose.host;

import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Kotlin's test library insists that the app's loader offers its collector of exceptions as a
 * service, which only a phone's does. Without the collector, a coroutine's crash is the app's.
 */
final class CollectorRemover extends ClassVisitor implements Opcodes {
  CollectorRemover(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean onInterface) {
        if (name.equals("ensurePlatformExceptionHandlerLoaded")) visitInsn(POP);
        else super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      }
    };
  }
}
