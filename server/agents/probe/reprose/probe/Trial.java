package reprose.probe;

import java.io.FilePermission;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.SocketPermission;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.Permission;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** Makes a generated call under guard, and reports what came of it. */
public final class Trial {
  /** What the guard has refused since the call began. */
  private static volatile String refused;

  private Trial() {}

  public interface Call {
    Object make() throws Throwable;
  }

  /** {@code receiver} gives the object whose getters are watched, or null. */
  public static void run(int id, Call receiver, Call call) {
    refused = null;
    Guard.set(true);
    try {
      Object watched = receiver.make();
      Map<String, String> before = getters(watched);
      Object result = call.make();
      Map<String, String> changed = getters(watched);
      changed.entrySet().removeAll(before.entrySet());
      Events.send(
          "trial",
          "id",
          id,
          "result",
          shown(result),
          "inside",
          getters(result),
          "changed",
          changed,
          "refused",
          refused);
    } catch (Throwable thrown) {
      String kind = thrown instanceof Exception ? thrown.getClass().getSimpleName() : "";
      Events.send("trial", "id", id, "thrown", kind, "refused", refused);
    } finally {
      Guard.set(false);
    }
  }

  /** A letter for its kind, and then the value. */
  private static String shown(Object value) {
    if (value == null) return "0";
    if (value instanceof Integer) return "i" + value;
    if (value instanceof Boolean) return "b" + value;
    if (value instanceof Collection) return "c" + ((Collection<?>) value).size();
    if (value instanceof Map) return "m" + ((Map<?, ?>) value).size();
    String type = value.getClass().getName();
    boolean isPlain =
        value instanceof CharSequence
            || value instanceof Number
            || value instanceof Character
            || value instanceof Enum
            || type.startsWith("java.time.");
    return isPlain ? "s" + value : "o";
  }

  private static Map<String, String> getters(Object owner) {
    Map<String, String> values = new TreeMap<>();
    if (owner == null || !Modifier.isPublic(owner.getClass().getModifiers())) return values;
    for (Method method : owner.getClass().getMethods()) {
      boolean isOwn =
          method.getDeclaringClass().getClassLoader() != null
              && !Modifier.isStatic(method.getModifiers());
      if (!isOwn || method.getParameterCount() > 0 || !isGetter(method)) continue;
      try {
        values.put(method.getName(), shown(method.invoke(owner)));
      } catch (ReflectiveOperationException | RuntimeException fails) {
        // It cannot be asserted.
      }
    }
    return values;
  }

  private static boolean isGetter(Method method) {
    if (method.getReturnType() == void.class) return false;
    for (Field field : method.getDeclaringClass().getDeclaredFields()) {
      if (field.getName().equals(method.getName())) return true;
    }
    return method.getName().matches("(get|is|has)[A-Z].*|size");
  }

  @SuppressWarnings("removal")
  private static final class Guard extends SecurityManager {
    private static final Path SCRATCH = Paths.get(System.getProperty("java.io.tmpdir"));
    private static volatile boolean isOn;

    static void set(boolean on) {
      if (System.getSecurityManager() == null) System.setSecurityManager(new Guard());
      isOn = on;
    }

    @Override
    public void checkPermission(Permission wish) {
      if (!isOn) return;
      if (wish instanceof SocketPermission) refuse("the network");
      if (wish.getName().startsWith("exitVM")) refuse("System.exit");
      if (!(wish instanceof FilePermission)) return;
      if (wish.getActions().contains("execute")) refuse("a child process");
      boolean writes = wish.getActions().contains("write") || wish.getActions().contains("delete");
      if (writes && !Paths.get(wish.getName()).toAbsolutePath().normalize().startsWith(SCRATCH))
        refuse("a file outside the scratch folder");
    }

    @Override
    public void checkPermission(Permission wish, Object context) {
      checkPermission(wish);
    }

    private static void refuse(String what) {
      refused = what;
      throw new SecurityException("a generated call may not use " + what);
    }
  }
}
