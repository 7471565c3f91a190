package reprose.dex;

import com.googlecode.d2j.DexLabel;
import com.googlecode.d2j.node.DexCodeNode;
import com.googlecode.d2j.node.DexDebugNode.DexDebugOpNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.node.TryCatchNode;
import com.googlecode.d2j.node.insn.DexLabelStmtNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.JumpStmtNode;
import com.googlecode.d2j.node.insn.Stmt1RNode;
import com.googlecode.d2j.reader.Op;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;

/**
 * Translates a method's code one instruction at a time.
 *
 * <p>The result runs, but would not verify: dex allows what class files do not, such as skipping a
 * constructor, and optimisers use that. dex2jar rebuilds verifiable code instead, which is many
 * times slower and changes the meaning of such methods.
 */
final class MethodTranslator {
  private static final Set<Op> TAKES_RESULT = EnumSet.range(Op.MOVE_RESULT, Op.MOVE_RESULT_OBJECT);
  private static final Set<Op> RETURNS_VALUE = EnumSet.range(Op.RETURN, Op.RETURN_OBJECT);

  private final DexMethodNode method;
  private final DexCodeNode body;
  private final DexClasses classes;
  private final List<Type> parameters = new ArrayList<>();
  private final int parameterSize;

  MethodTranslator(DexMethodNode method, DexClasses classes) {
    this.method = method;
    this.body = method.codeNode;
    this.classes = classes;
    if ((method.access & Opcodes.ACC_STATIC) == 0) parameters.add(Registers.OBJECT);
    int size = parameters.size();
    for (String descriptor : method.method.getParameterTypes()) {
      parameters.add(Type.getType(descriptor));
      size += Type.getType(descriptor).getSize();
    }
    parameterSize = size;
  }

  void writeTo(MethodVisitor out) {
    MethodVisitor nowhere = new MethodVisitor(Opcodes.ASM9) {};
    Registers registers = new Registers(body.totalRegister, nowhere);
    noteComparisons(registers);
    emit(new InstructionAdapter(nowhere), registers);
    registers.allocate(out, parameterSize + 1);
    emit(new InstructionAdapter(out), registers);
    out.visitMaxs(0, 0);
  }

  private void noteComparisons(Registers registers) {
    for (DexStmtNode statement : body.stmts) {
      if (!(statement instanceof JumpStmtNode jump)) continue;
      if (jump.op == Op.IF_EQ || jump.op == Op.IF_NE) registers.noteComparison(jump.a, jump.b);
      if (jump.op == Op.IF_EQZ || jump.op == Op.IF_NEZ) registers.noteComparison(jump.a, jump.a);
    }
  }

  private void emit(InstructionAdapter code, Registers registers) {
    Instructions instructions = new Instructions(code, registers, classes, parameterSize);
    Map<DexLabel, Label> handlers = declareHandlers(code, instructions);
    if (!handlers.isEmpty()) registers.clearAll();
    int local = 0;
    for (Type parameter : parameters) {
      code.load(local, parameter);
      registers.store(body.totalRegister - parameterSize + local, parameter);
      local += parameter.getSize();
    }
    Map<DexLabel, Integer> lines = lines();
    Type returned = Type.getType(method.method.getReturnType());
    for (int index = 0; index < body.stmts.size(); index++) {
      DexStmtNode statement = body.stmts.get(index);
      if (RETURNS_VALUE.contains(statement.op)) {
        registers.load(((Stmt1RNode) statement).a, returned);
        code.areturn(returned);
        continue;
      }
      instructions.resultIsUsed = statement.op != null && isResultTakenAfter(index);
      statement.accept(instructions);
      if (statement instanceof DexLabelStmtNode at && lines.containsKey(at.label)) {
        code.visitLineNumber(lines.get(at.label), instructions.label(at.label));
      }
    }
    // Dex may end with a label, or with a call that never returns; JVM code may not.
    code.aconst(null);
    code.athrow();
    handlers.forEach(
        (handler, entry) -> {
          code.mark(entry);
          code.store(parameterSize, Registers.OBJECT);
          code.goTo(instructions.label(handler));
        });
  }

  /**
   * A dex handler starts with an empty stack, so each gets an entry that puts the exception away.
   */
  private Map<DexLabel, Label> declareHandlers(MethodVisitor code, Instructions instructions) {
    Map<DexLabel, Label> entries = new LinkedHashMap<>();
    if (body.tryStmts == null) return entries;
    for (TryCatchNode range : body.tryStmts) {
      for (int i = 0; i < range.handler.length; i++) {
        code.visitTryCatchBlock(
            instructions.label(range.start),
            instructions.label(range.end),
            entries.computeIfAbsent(range.handler[i], unused -> new Label()),
            range.type[i] == null ? null : Instructions.internal(range.type[i]));
      }
    }
    return entries;
  }

  private boolean isResultTakenAfter(int index) {
    for (int next = index + 1; next < body.stmts.size(); next++) {
      Op op = body.stmts.get(next).op;
      if (op != null) return TAKES_RESULT.contains(op);
    }
    return false;
  }

  private Map<DexLabel, Integer> lines() {
    Map<DexLabel, Integer> lines = new HashMap<>();
    if (body.debugNode == null || body.debugNode.debugNodes == null) return lines;
    for (DexDebugOpNode node : body.debugNode.debugNodes) {
      if (node instanceof DexDebugOpNode.LineNumber number) lines.put(number.label, number.line);
    }
    return lines;
  }
}
