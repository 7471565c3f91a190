package reprose.boot;

/** One call of a hooked method. Changes to its arguments reach the method. */
public final class Call {
  /** What a hook returns to let the method itself run. */
  public static final Object PROCEED = new Object();

  public final String method;
  public final Object[] args;
  public Object result;
  private final Object self;

  public Call(String method, Object self, Object[] args) {
    this.method = method;
    this.self = self;
    this.args = args;
  }

  @SuppressWarnings("unchecked")
  public <T> T self() {
    return (T) self;
  }

  @SuppressWarnings("unchecked")
  public <T> T arg(int index) {
    return (T) args[index];
  }

  /** The first argument of this type, or null. Their order differs between Android versions. */
  public <T> T first(Class<T> type) {
    for (Object arg : args) {
      if (type.isInstance(arg)) return type.cast(arg);
    }
    return null;
  }
}
