package reprose.dex;

import com.googlecode.d2j.reader.Op;
import java.util.EnumMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The JVM instruction for a dex one that computes. {@code right} is null if it has one operand. */
record Arithmetic(int opcode, Type left, Type right, Type result) implements Opcodes {
  private static final Map<String, Type> TYPES =
      Map.of(
          "INT",
          Type.INT_TYPE,
          "LONG",
          Type.LONG_TYPE,
          "FLOAT",
          Type.FLOAT_TYPE,
          "DOUBLE",
          Type.DOUBLE_TYPE);
  private static final Map<String, Integer> OPERATORS =
      Map.of(
          "ADD", IADD, "SUB", ISUB, "RSUB", ISUB, "MUL", IMUL, "DIV", IDIV, "REM", IREM, "AND",
          IAND, "OR", IOR, "XOR", IXOR);
  private static final Map<String, Integer> SHIFTS =
      Map.of("SHL", ISHL, "SHR", ISHR, "USHR", IUSHR);
  private static final Map<Op, Arithmetic> TABLE = new EnumMap<>(Op.class);

  static {
    for (Op op : Op.values()) {
      String[] words = op.name().split("_");
      Arithmetic found = words.length < 2 ? null : parse(op, words);
      if (found != null) TABLE.put(op, found);
    }
  }

  /** Null if the instruction is of another kind. */
  static Arithmetic of(Op op) {
    return TABLE.get(op);
  }

  private static Arithmetic parse(Op op, String[] words) {
    Type integer = Type.INT_TYPE;
    // Both instruction sets list their conversions, and their comparisons, in the same order.
    if (words[1].equals("TO")) {
      int opcode = I2L + op.opcode - Op.INT_TO_LONG.opcode;
      return new Arithmetic(
          opcode, TYPES.get(words[0]), null, TYPES.getOrDefault(words[2], integer));
    }
    Type type = TYPES.get(words[1]);
    if (type == null) return null;
    if (words[0].startsWith("CMP")) {
      int opcode = op == Op.CMP_LONG ? LCMP : FCMPL + op.opcode - Op.CMPL_FLOAT.opcode;
      return new Arithmetic(opcode, type, type, integer);
    }
    if (words[0].equals("NEG")) return new Arithmetic(type.getOpcode(INEG), type, null, type);
    Integer shift = SHIFTS.get(words[0]);
    if (shift != null) return new Arithmetic(type.getOpcode(shift), type, integer, type);
    Integer operator = OPERATORS.get(words[0]);
    return operator == null ? null : new Arithmetic(type.getOpcode(operator), type, type, type);
  }
}
