package reprose.dex;

import static org.objectweb.asm.Type.INT_TYPE;
import static org.objectweb.asm.Type.LONG_TYPE;
import static reprose.dex.Registers.OBJECT;

import com.googlecode.d2j.CallSite;
import com.googlecode.d2j.DexLabel;
import com.googlecode.d2j.DexType;
import com.googlecode.d2j.Field;
import com.googlecode.d2j.Method;
import com.googlecode.d2j.Proto;
import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.reader.Op;
import com.googlecode.d2j.visitors.DexCodeVisitor;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.InstructionAdapter;

/** Writes each dex instruction as the few JVM instructions that do exactly the same. */
final class Instructions extends DexCodeVisitor implements Opcodes {
  private static final String ARRAYS = "reprose/boot/DexArrays";
  private static final List<String> BOXES =
      List.of(
          "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "Void");
  private static final int LONGEST_CONSTANT = 20_000;

  /** Whether the next instruction takes the result of this one. */
  boolean resultIsUsed;

  private final InstructionAdapter code;
  private final Registers registers;
  private final DexClasses classes;
  private final int exceptionLocal;
  private final Map<DexLabel, Label> labels = new HashMap<>();
  private final Set<DexLabel> passed = new HashSet<>();
  private Type result;

  Instructions(
      InstructionAdapter code, Registers registers, DexClasses classes, int exceptionLocal) {
    this.code = code;
    this.registers = registers;
    this.classes = classes;
    this.exceptionLocal = exceptionLocal;
  }

  Label label(DexLabel label) {
    return labels.computeIfAbsent(label, unused -> new Label());
  }

  @Override
  public void visitLabel(DexLabel label) {
    passed.add(label);
    code.mark(label(label));
  }

  @Override
  public void visitStmt0R(Op op) {
    if (op == Op.RETURN_VOID) code.visitInsn(RETURN);
    else if (op != Op.NOP) throw new IllegalArgumentException("unknown instruction " + op);
  }

  @Override
  public void visitStmt1R(Op op, int register) {
    switch (op) {
      case MOVE_RESULT, MOVE_RESULT_WIDE, MOVE_RESULT_OBJECT -> registers.store(register, result);
      case MOVE_EXCEPTION -> {
        code.load(exceptionLocal, OBJECT);
        registers.store(register, OBJECT);
      }
      default -> {
        registers.load(register, OBJECT);
        code.visitInsn(
            op == Op.THROW ? ATHROW : op == Op.MONITOR_ENTER ? MONITORENTER : MONITOREXIT);
      }
    }
  }

  @Override
  public void visitStmt2R(Op op, int to, int from) {
    switch (op) {
      case MOVE, MOVE_FROM16, MOVE_16 -> registers.move(to, from, INT_TYPE);
      case MOVE_WIDE, MOVE_WIDE_FROM16, MOVE_WIDE_16 -> registers.move(to, from, LONG_TYPE);
      case MOVE_OBJECT, MOVE_OBJECT_FROM16, MOVE_OBJECT_16 -> registers.move(to, from, OBJECT);
      case NOT_INT -> visitStmt2R1N(Op.XOR_INT_LIT8, to, from, -1);
      case NOT_LONG -> {
        registers.load(from, LONG_TYPE);
        code.lconst(-1);
        code.xor(LONG_TYPE);
        registers.store(to, LONG_TYPE);
      }
      case ARRAY_LENGTH -> {
        registers.load(from, OBJECT);
        code.arraylength();
        registers.store(to, INT_TYPE);
      }
      default ->
          compute(Arithmetic.of(op), to, Arithmetic.of(op).right() == null ? from : to, from);
    }
  }

  @Override
  public void visitStmt2R1N(Op op, int to, int from, int literal) {
    boolean reversed = op == Op.RSUB_INT || op == Op.RSUB_INT_LIT8;
    registers.load(from, INT_TYPE);
    code.iconst(literal);
    if (reversed) code.swap();
    code.visitInsn(Arithmetic.of(op).opcode());
    registers.store(to, INT_TYPE);
  }

  @Override
  public void visitStmt3R(Op op, int value, int left, int right) {
    if (Arithmetic.of(op) != null) {
      compute(Arithmetic.of(op), value, left, right);
      return;
    }
    Type element =
        switch (op) {
          case AGET, APUT -> INT_TYPE;
          case AGET_WIDE, APUT_WIDE -> LONG_TYPE;
          case AGET_OBJECT, APUT_OBJECT -> OBJECT;
          case AGET_CHAR, APUT_CHAR -> Type.CHAR_TYPE;
          case AGET_SHORT, APUT_SHORT -> Type.SHORT_TYPE;
          default -> Type.BYTE_TYPE;
        };
    boolean puts = op.opcode >= Op.APUT.opcode;
    registers.load(left, OBJECT);
    registers.load(right, INT_TYPE);
    if (puts) registers.load(value, element);
    if (element == INT_TYPE || element == LONG_TYPE) {
      String name = (puts ? "put" : "get") + (element == LONG_TYPE ? "Wide" : "");
      String rest = puts ? element + ")V" : ")" + element;
      code.invokestatic(ARRAYS, name, "(Ljava/lang/Object;I" + rest, false);
    } else {
      code.visitInsn(element.getOpcode(puts ? IASTORE : IALOAD));
    }
    if (!puts) registers.store(value, element);
  }

  private void compute(Arithmetic arithmetic, int to, int left, int right) {
    registers.load(left, arithmetic.left());
    if (arithmetic.right() != null) registers.load(right, arithmetic.right());
    code.visitInsn(arithmetic.opcode());
    registers.store(to, arithmetic.result());
  }

  @Override
  public void visitConstStmt(Op op, int register, Object value) {
    if (value.equals(0)) {
      registers.storeZero(register);
    } else if (value instanceof Integer number) {
      code.iconst(number);
      registers.store(register, INT_TYPE);
    } else if (value instanceof DexType type && type.desc.length() == 1) {
      // A class file has no constant for the class of a primitive.
      String box = BOXES.get("ZBCSIJFDV".indexOf(type.desc));
      code.getstatic("java/lang/" + box, "TYPE", "Ljava/lang/Class;");
      registers.store(register, OBJECT);
    } else {
      code.visitLdcInsn(Dex2Asm.convertConstantValue(value));
      registers.store(register, value instanceof Long ? LONG_TYPE : OBJECT);
    }
  }

  @Override
  public void visitTypeStmt(Op op, int register, int operand, String descriptor) {
    Type type = Type.getType(descriptor);
    switch (op) {
      case NEW_INSTANCE -> code.anew(type);
      case NEW_ARRAY -> {
        registers.load(operand, INT_TYPE);
        code.newarray(Type.getType(descriptor.substring(1)));
      }
      case CHECK_CAST -> {
        registers.load(register, OBJECT);
        code.checkcast(type);
      }
      default -> {
        registers.load(operand, OBJECT);
        code.instanceOf(type);
      }
    }
    registers.store(register, op == Op.INSTANCE_OF ? INT_TYPE : OBJECT);
  }

  @Override
  public void visitFilledNewArrayStmt(Op op, int[] values, String descriptor) {
    Type element = Type.getType(descriptor.substring(1));
    code.iconst(values.length);
    code.newarray(element);
    for (int index = 0; index < values.length; index++) {
      code.dup();
      code.iconst(index);
      registers.load(values[index], element);
      code.astore(element);
    }
    leave(OBJECT);
  }

  @Override
  public void visitFillArrayDataStmt(Op op, int array, Object data) {
    int width = data instanceof long[] ? 4 : data instanceof int[] ? 2 : 1;
    int length = Array.getLength(data);
    for (int index = 0; index < length; ) {
      registers.load(array, OBJECT);
      code.iconst(index);
      code.iconst(width);
      StringBuilder packed = new StringBuilder();
      for (; index < length && packed.length() < LONGEST_CONSTANT; index++) {
        long bits = Array.getLong(data, index);
        for (int part = width - 1; part >= 0; part--) packed.append((char) (bits >> 16 * part));
      }
      code.aconst(packed.toString());
      code.invokestatic(ARRAYS, "fill", "(Ljava/lang/Object;IILjava/lang/String;)V", false);
    }
  }

  @Override
  public void visitFieldStmt(Op op, int value, int object, Field field) {
    boolean isStatic = op.opcode >= Op.SGET.opcode;
    boolean puts = op.opcode >= (isStatic ? Op.SPUT : Op.IPUT).opcode;
    Type type = Type.getType(field.getType());
    if (!isStatic) registers.load(object, OBJECT);
    if (puts) registers.load(value, type);
    int opcode = isStatic ? puts ? PUTSTATIC : GETSTATIC : puts ? PUTFIELD : GETFIELD;
    code.visitFieldInsn(opcode, internal(field.getOwner()), field.getName(), field.getType());
    if (!puts) registers.store(value, type);
  }

  @Override
  public void visitJumpStmt(Op op, int left, int right, DexLabel target) {
    if (passed.contains(target))
      code.invokestatic("reprose/boot/AppThreads", "checkpoint", "()V", false);
    switch (op) {
      case GOTO, GOTO_16, GOTO_32 -> code.goTo(label(target));
      case IF_EQ, IF_NE -> branchOnEquality(op == Op.IF_EQ, left, right, label(target));
      case IF_EQZ, IF_NEZ -> branchOnEquality(op == Op.IF_EQZ, left, -1, label(target));
      case IF_LT, IF_GE, IF_GT, IF_LE -> {
        registers.load(left, INT_TYPE);
        registers.load(right, INT_TYPE);
        code.visitJumpInsn(IF_ICMPLT + op.opcode - Op.IF_LT.opcode, label(target));
      }
      default -> {
        registers.load(left, INT_TYPE);
        code.visitJumpInsn(IFLT + op.opcode - Op.IF_LTZ.opcode, label(target));
      }
    }
  }

  /** A negative {@code right} stands for zero or null. */
  private void branchOnEquality(boolean ifEqual, int left, int right, Label target) {
    List<Type> kinds = registers.comparedAs(left, right < 0 ? left : right);
    Label unequal = ifEqual ? new Label() : target;
    for (int i = 0; i < kinds.size(); i++) {
      Type kind = kinds.get(i);
      registers.load(left, kind);
      if (right >= 0) registers.load(right, kind);
      int equal = kind == OBJECT ? right < 0 ? IFNULL : IF_ACMPEQ : right < 0 ? IFEQ : IF_ICMPEQ;
      if (ifEqual && i == kinds.size() - 1) code.visitJumpInsn(equal, target);
      else code.visitJumpInsn(equal + 1, unequal);
    }
    if (ifEqual) code.mark(unequal);
  }

  @Override
  public void visitPackedSwitchStmt(Op op, int register, int first, DexLabel[] targets) {
    int[] keys = new int[targets.length];
    Arrays.setAll(keys, index -> first + index);
    visitSparseSwitchStmt(op, register, keys, targets);
  }

  @Override
  public void visitSparseSwitchStmt(Op op, int register, int[] keys, DexLabel[] targets) {
    Label otherwise = new Label();
    Label[] cases = Arrays.stream(targets).map(this::label).toArray(Label[]::new);
    registers.load(register, INT_TYPE);
    if (op == Op.PACKED_SWITCH && keys.length > 0) {
      code.tableswitch(keys[0], keys[keys.length - 1], otherwise, cases);
    } else {
      code.lookupswitch(otherwise, keys, cases);
    }
    code.mark(otherwise);
  }

  @Override
  public void visitMethodStmt(Op op, int[] args, Method method) {
    int opcode =
        switch (op) {
          case INVOKE_STATIC, INVOKE_STATIC_RANGE -> INVOKESTATIC;
          case INVOKE_INTERFACE, INVOKE_INTERFACE_RANGE -> INVOKEINTERFACE;
          case INVOKE_VIRTUAL, INVOKE_VIRTUAL_RANGE -> INVOKEVIRTUAL;
          default -> INVOKESPECIAL;
        };
    String owner = internal(method.getOwner());
    if (opcode == INVOKESTATIC) owner = classes.ownerOfStatic(owner, method.getName());
    boolean onInterface =
        opcode == INVOKEINTERFACE
            || opcode != INVOKEVIRTUAL
                && !method.getName().equals("<init>")
                && classes.isInterface(owner);
    loadArguments(args, opcode != INVOKESTATIC, method.getProto());
    code.visitMethodInsn(opcode, owner, method.getName(), method.getDesc(), onInterface);
    leave(Type.getType(method.getReturnType()));
  }

  @Override
  public void visitMethodStmt(Op op, int[] args, Method method, Proto actual) {
    loadArguments(args, true, actual);
    code.invokevirtual(internal(method.getOwner()), method.getName(), actual.getDesc(), false);
    leave(Type.getType(actual.getReturnType()));
  }

  @Override
  public void visitMethodStmt(Op op, int[] args, CallSite site) {
    loadArguments(args, false, site.getMethodProto());
    code.invokedynamic(
        site.getMethodName(),
        site.getMethodProto().getDesc(),
        Dex2Asm.convertHandler(site.getBootstrapMethodHandler()),
        Dex2Asm.convertConstantValues(site.getExtraArguments()));
    leave(Type.getType(site.getMethodProto().getReturnType()));
  }

  private void loadArguments(int[] args, boolean hasReceiver, Proto proto) {
    int next = 0;
    if (hasReceiver) registers.load(args[next++], OBJECT);
    for (String parameter : proto.getParameterTypes()) {
      Type type = Type.getType(parameter);
      registers.load(args[next], type);
      next += type.getSize();
    }
  }

  private void leave(Type type) {
    result = type;
    if (!resultIsUsed && type.getSize() > 0) code.visitInsn(type.getSize() == 2 ? POP2 : POP);
  }

  static String internal(String descriptor) {
    return Type.getType(descriptor).getInternalName();
  }
}
