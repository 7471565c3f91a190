package reprose.dex;

import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexCodeNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.FieldStmtNode;
import com.googlecode.d2j.node.insn.MethodStmtNode;
import com.googlecode.d2j.reader.Op;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Questions about what the app's methods do. A method is all the overloads of its name. */
public record DexCode(DexClasses classes) {
  /** Compilers reach a private field, and a lambda's body, through methods that they make. */
  private static final int CALLS_FOLLOWED = 2;

  public Set<String> fieldsRead(String owner, String method) {
    return fields(owner, method, EnumSet.of(Op.IGET_OBJECT, Op.SGET_OBJECT), 1);
  }

  public Set<String> fieldsWritten(String owner, String method) {
    return fields(owner, method, EnumSet.of(Op.IPUT_OBJECT, Op.SPUT_OBJECT), CALLS_FOLLOWED);
  }

  /** Whether any handler in the method would take an error of linking. */
  public boolean catchesErrors(String owner, String method) {
    return bodies(owner, method).stream()
        .filter(body -> body.tryStmts != null)
        .flatMap(body -> body.tryStmts.stream())
        .flatMap(range -> Arrays.stream(range.type))
        .anyMatch(type -> type == null || type.matches(".*(Error|Throwable);"));
  }

  private Set<String> fields(String owner, String method, Set<Op> accesses, int depth) {
    Set<String> found = new HashSet<>();
    for (DexCodeNode body : bodies(owner, method)) {
      for (DexStmtNode statement : body.stmts) {
        if (statement instanceof FieldStmtNode access && accesses.contains(access.op)) {
          found.add(access.field.toString());
        } else if (statement instanceof MethodStmtNode call
            && depth > 0
            && !call.method.getName().equals("<init>")) {
          String callee = Instructions.internal(call.method.getOwner());
          found.addAll(fields(callee, call.method.getName(), accesses, depth - 1));
        }
      }
    }
    return found;
  }

  private List<DexCodeNode> bodies(String owner, String method) {
    DexClassNode node = classes.read(owner);
    if (node == null || node.methods == null) return List.of();
    return node.methods.stream()
        .filter(each -> each.codeNode != null && each.method.getName().equals(method))
        .map(each -> each.codeNode)
        .toList();
  }
}
