package reprose.dex;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Keeps a method's untyped dex registers in typed JVM locals, with no need to infer types.
 *
 * <p>A register has up to three locals: 32 bits, 64 bits and a reference. Floats are kept as their
 * bits. Dex does not tell zero from null, so where that matters a write clears the other local, and
 * a comparison looks at both. A first pass over the method, which emits nothing, finds which locals
 * are ever read.
 */
final class Registers implements Opcodes {
  static final Type OBJECT = Type.getObjectType("java/lang/Object");

  private static final List<Type> KINDS = List.of(Type.INT_TYPE, Type.LONG_TYPE, OBJECT);
  private static final int NARROW = 0;
  private static final int WIDE = 1;
  private static final int REFERENCE = 2;

  private final boolean[][] read;
  private final boolean[][] written;
  private final boolean[] compared;
  private final int[][] locals;
  private final List<int[]> comparisons = new ArrayList<>();
  private MethodVisitor code;

  Registers(int count, MethodVisitor firstPass) {
    read = new boolean[count][KINDS.size()];
    written = new boolean[count][KINDS.size()];
    locals = new int[count][KINDS.size()];
    compared = new boolean[count];
    code = firstPass;
  }

  /** Ends the first pass, and gives out locals from {@code firstFree}. */
  void allocate(MethodVisitor secondPass, int firstFree) {
    code = secondPass;
    for (int[] pair : comparisons) {
      for (Type kind : comparedAs(pair[0], pair[1])) {
        for (int register : pair) read[register][kindOf(kind)] = true;
      }
    }
    int next = firstFree;
    for (int register = 0; register < read.length; register++) {
      for (int kind = 0; kind < KINDS.size(); kind++) {
        locals[register][kind] = next;
        if (read[register][kind]) next += KINDS.get(kind).getSize();
      }
    }
  }

  /** The JVM sees more ways into a handler than dex does, and wants each local set on all. */
  void clearAll() {
    for (int register = 0; register < read.length; register++) {
      for (int kind = 0; kind < KINDS.size(); kind++) clear(register, kind);
    }
  }

  void load(int register, Type type) {
    int kind = kindOf(type);
    read[register][kind] = true;
    code.visitVarInsn(KINDS.get(kind).getOpcode(ILOAD), locals[register][kind]);
    if (type.getSort() == Type.FLOAT) convert("Float", "intBitsToFloat", "(I)F");
    if (type.getSort() == Type.DOUBLE) convert("Double", "longBitsToDouble", "(J)D");
  }

  void store(int register, Type type) {
    int kind = kindOf(type);
    written[register][kind] = true;
    if (type.getSort() == Type.FLOAT) convert("Float", "floatToRawIntBits", "(F)I");
    if (type.getSort() == Type.DOUBLE) convert("Double", "doubleToRawLongBits", "(D)J");
    if (read[register][kind]) {
      code.visitVarInsn(KINDS.get(kind).getOpcode(ISTORE), locals[register][kind]);
    } else {
      code.visitInsn(kind == WIDE ? POP2 : POP);
    }
    if (compared[register]) clearOther(register, kind);
  }

  void move(int to, int from, Type type) {
    load(from, type);
    store(to, type);
    if (!compared[to]) clearOther(to, kindOf(type));
  }

  void storeZero(int register) {
    clear(register, NARROW);
    clear(register, REFERENCE);
  }

  /** Notes, in the first pass, that these two are tested for equality. They may be the same. */
  void noteComparison(int left, int right) {
    comparisons.add(new int[] {left, right});
    compared[left] = true;
    compared[right] = true;
  }

  /** The locals that must all be equal for these registers to be. */
  List<Type> comparedAs(int left, int right) {
    if (!written[left][REFERENCE] && !written[right][REFERENCE]) return List.of(Type.INT_TYPE);
    boolean numbers = written[left][NARROW] || written[right][NARROW];
    return numbers ? List.of(Type.INT_TYPE, OBJECT) : List.of(OBJECT);
  }

  private void clearOther(int register, int kind) {
    if (kind != WIDE) clear(register, kind == NARROW ? REFERENCE : NARROW);
  }

  private void clear(int register, int kind) {
    if (!read[register][kind]) return;
    code.visitInsn(kind == NARROW ? ICONST_0 : kind == WIDE ? LCONST_0 : ACONST_NULL);
    code.visitVarInsn(KINDS.get(kind).getOpcode(ISTORE), locals[register][kind]);
  }

  private void convert(String box, String method, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, "java/lang/" + box, method, descriptor, false);
  }

  private static int kindOf(Type type) {
    return type.getSort() >= Type.ARRAY ? REFERENCE : type.getSize() == 2 ? WIDE : NARROW;
  }
}
