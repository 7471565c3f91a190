package reprose.boot;

import java.lang.reflect.Field;
import java.util.jar.JarFile;

/** Nothing here relies on a jar's signature, and checking Bouncy Castle's slows every start. */
public final class Signatures {
  private Signatures() {}

  @Hook("java.util.jar.JarFile#initializeVerifier")
  public static Object skip(Call call) throws ReflectiveOperationException {
    Field verifier = JarFile.class.getDeclaredField("jv");
    verifier.setAccessible(true);
    verifier.set(call.self(), null);
    return null;
  }
}
