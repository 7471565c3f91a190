package reprose.boot;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.Arrays;
import reprose.boot.FileJail.Access;

/** Applies the {@link FileJail} at each place where the JDK hands a path to the system. */
public final class FileHooks {
  private static final String DISPATCHER = "sun.nio.fs.UnixNativeDispatcher#";

  /** The bits of the flags of open(2) that ask to write. */
  private static final int OPEN_TO_WRITE = 3;

  private FileHooks() {}

  @Hook(
      "java.io.File#exists,isFile,isDirectory,canRead,canWrite,canExecute,lastModified,length,"
          + "normalizedList,getCanonicalPath,getTotalSpace,getFreeSpace,getUsableSpace")
  public static Object inspect(Call call) {
    String path = call.<File>self().getPath();
    if (call.method.equals("canWrite") && !FileJail.allows(path, Access.WRITE)) return false;
    if (path.isEmpty() || !FileJail.isPhones(path)) {
      return path.isEmpty() && call.method.equals("normalizedList") ? null : Call.PROCEED;
    }
    File file = onHost(path);
    return switch (call.method) {
      case "exists" -> file.exists();
      case "isFile" -> file.isFile();
      case "isDirectory" -> file.isDirectory();
      case "canRead" -> FileJail.allows(path, Access.READ) && file.canRead();
      case "canWrite" -> file.canWrite();
      case "canExecute" -> file.canExecute();
      case "lastModified" -> file.lastModified();
      case "length" -> file.length();
      case "normalizedList" -> FileJail.allows(path, Access.READ) ? sorted(file.list()) : null;
      case "getCanonicalPath" -> FileJail.canonical(path);
      default -> file.exists() ? 8L << 30 : 0L;
    };
  }

  @Hook(
      "java.io.File#createNewFile,delete,mkdir,renameTo,setLastModified,setReadOnly,setWritable,"
          + "setReadable,setExecutable")
  public static Object change(Call call) throws IOException {
    String path = call.<File>self().getPath();
    String other = call.method.equals("renameTo") ? call.<File>arg(0).getPath() : path;
    if (!FileJail.allows(path, Access.WRITE) || !FileJail.allows(other, Access.WRITE)) {
      if (call.method.equals("createNewFile")) throw new IOException("Permission denied");
      return false;
    }
    if (!FileJail.isPhones(path) && !FileJail.isPhones(other)) return Call.PROCEED;
    File file = onHost(path);
    return switch (call.method) {
      case "createNewFile" -> file.createNewFile();
      case "delete" -> file.delete();
      case "mkdir" -> file.mkdir();
      case "renameTo" -> file.renameTo(onHost(other));
      case "setLastModified" -> file.setLastModified(call.<Long>arg(0));
        // Modes stay as they are, or the next install could not clear the files away.
      default -> file.exists();
    };
  }

  @Hook("java.io.File#createTempFile")
  public static void createTempFile(Call call) throws IOException {
    if (call.args.length < 3) return;
    File folder = call.args[2] == null ? new File(FileJail.dataFolder(), "cache") : call.arg(2);
    if (!FileJail.allows(folder.getPath(), Access.WRITE))
      throw new IOException("Permission denied");
    call.args[2] = onHost(folder.getPath());
  }

  @Hook({
    "java.io.FileInputStream#open",
    "java.io.FileOutputStream#open",
    "java.io.RandomAccessFile#open"
  })
  public static void open(Call call) throws FileNotFoundException {
    String path = call.arg(0);
    // A stream that writes says whether it appends; random access has a mode, which is 1 to read.
    boolean reads = call.args.length == 1 || call.args[1].equals(1);
    if (!FileJail.allows(path, reads ? Access.READ : Access.WRITE)) {
      throw new FileNotFoundException(path + " (Permission denied)");
    }
    File file = onHost(path);
    if (FileJail.isPhones(path) && !(reads ? file : file.getParentFile()).exists()) {
      throw new FileNotFoundException(path + " (No such file or directory)");
    }
    call.args[0] = file.getPath();
  }

  @Hook("sun.nio.fs.UnixPath#getByteArrayForSysCalls")
  public static Object pathForSystem(Call call) {
    return FileJail.onHost(call.self().toString()).getBytes(StandardCharsets.UTF_8);
  }

  @Hook(DISPATCHER + "open,opendir")
  public static void openChannel(Call call) throws AccessDeniedException {
    boolean writes = call.method.equals("open") && (call.<Integer>arg(1) & OPEN_TO_WRITE) != 0;
    require(call.args[0], writes ? Access.WRITE : Access.READ);
  }

  @Hook(DISPATCHER + "unlink,rmdir,rename,chmod,chown,lchown,utimes,lutimes")
  public static void changePath(Call call) throws AccessDeniedException {
    for (Object arg : call.args) require(arg, Access.WRITE);
  }

  @Hook(DISPATCHER + "mkdir")
  public static void makeFolder(Call call) throws AccessDeniedException {
    // Files.createDirectories expects to be told that a folder exists, whoever owns it.
    if (!new File(call.args[0].toString()).exists()) require(call.args[0], Access.WRITE);
  }

  /** A link could lead out of the scratch folder. */
  @Hook(DISPATCHER + "link,symlink,mknod")
  public static void refuseLinks(Call call) throws AccessDeniedException {
    throw new AccessDeniedException(String.valueOf(call.first(Path.class)));
  }

  /** A secure directory stream would take names relative to an open folder, past the jail. */
  @Hook(DISPATCHER + "openatSupported")
  public static Object noRelativeOpens(Call call) {
    return false;
  }

  private static void require(Object path, Access access) throws AccessDeniedException {
    if (path instanceof Path && !FileJail.allows(path.toString(), access)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  private static File onHost(String path) {
    return new File(FileJail.onHost(path));
  }

  private static String[] sorted(String[] names) {
    if (names != null) Arrays.sort(names);
    return names;
  }
}
