package reprose.dex;

import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.MethodStmtNode;
import com.googlecode.d2j.reader.Op;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.InstructionAdapter;

/** Makes one class file. dex2jar writes its members and annotations, and we write its code. */
final class ClassTranslator extends Dex2Asm {
  private static final int MAJOR_VERSION_OFFSET = 7;

  private final DexClasses classes;

  /** How often each method has come out longer than the JVM allows. */
  private final Map<String, Integer> overflows = new HashMap<>();

  ClassTranslator(DexClasses classes) {
    this.classes = classes;
  }

  /** {@code family} holds the classes that this one is nested in, and those nested in it. */
  byte[] translate(DexClassNode node, DexFileNode family, UnaryOperator<ClassVisitor> rewrite) {
    nameCalledInterfaces(node);
    while (true) {
      // Under an old version number, ASM finds the stack's size without stack map frames.
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      convertClass(0, node, name -> rewrite.apply(writer), collectClzInfo(family));
      // Traces show no line numbers for a class without a source file.
      writer.visitSource(node.source == null ? "SourceFile" : node.source, null);
      try {
        byte[] bytes = writer.toByteArray();
        bytes[MAJOR_VERSION_OFFSET] = Opcodes.V1_8;
        return bytes;
      } catch (MethodTooLargeException tooLong) {
        overflows.merge(tooLong.getMethodName() + tooLong.getDescriptor(), 1, Integer::sum);
      }
    }
  }

  /**
   * Dex may call the default method of any interface above a class; the JVM only of a direct one.
   */
  private void nameCalledInterfaces(DexClassNode node) {
    Set<String> interfaces = new LinkedHashSet<>();
    if (node.interfaceNames != null) Collections.addAll(interfaces, node.interfaceNames);
    for (DexMethodNode method : node.methods == null ? List.<DexMethodNode>of() : node.methods) {
      if (method.codeNode == null) continue;
      for (DexStmtNode statement : method.codeNode.stmts) {
        if (statement.op != Op.INVOKE_SUPER && statement.op != Op.INVOKE_SUPER_RANGE) continue;
        String owner = ((MethodStmtNode) statement).method.getOwner();
        if (!owner.equals(node.className) && classes.isInterface(Instructions.internal(owner)))
          interfaces.add(owner);
      }
    }
    node.interfaceNames = interfaces.toArray(String[]::new);
  }

  @Override
  public void convertCode(DexMethodNode node, MethodVisitor out, ClzCtx context) {
    switch (overflows.getOrDefault(node.method.getName() + node.method.getDesc(), 0)) {
      case 0 -> new MethodTranslator(node, classes).writeTo(out);
      case 1 -> super.convertCode(node, out, context); // Its code is shorter.
      default -> {
        InstructionAdapter code = new InstructionAdapter(out);
        code.visitTypeInsn(Opcodes.NEW, "java/lang/VerifyError");
        code.dup();
        code.aconst(node.method + " is too long for a JVM");
        code.invokespecial("java/lang/VerifyError", "<init>", "(Ljava/lang/String;)V", false);
        code.athrow();
        code.visitMaxs(0, 0);
      }
    }
  }
}
