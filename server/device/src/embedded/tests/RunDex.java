import reprose.dex.DexClasses;

/** Runs {@code Sample} from the dex in the archive that is named. */
public final class RunDex extends ClassLoader {
  private final DexClasses dex;

  private RunDex(String archive) throws Exception {
    super(getPlatformClassLoader());
    dex = new DexClasses(archive, RunDex::isInterface);
  }

  public static void main(String[] args) throws Exception {
    Class<?> sample = new RunDex(args[0]).loadClass("Sample");
    sample.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
  }

  @Override
  protected Class<?> findClass(String name) {
    byte[] bytes = dex.translate(name.replace('.', '/'), writer -> writer);
    return defineClass(name, bytes, 0, bytes.length);
  }

  private static boolean isInterface(String name) {
    try {
      return Class.forName(name.replace('/', '.')).isInterface();
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }
}
