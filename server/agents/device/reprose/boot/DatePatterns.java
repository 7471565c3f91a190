package reprose.boot;

/** Android's patterns of dates have letters that the JDK's lack. */
public final class DatePatterns {
  private DatePatterns() {}

  /** A weekday that stands alone is {@code c}, and a period of the day {@code b} or {@code B}. */
  @Hook("java.text.SimpleDateFormat#compile")
  public static void translate(Call call) {
    char[] letters = call.<String>arg(0).toCharArray();
    boolean quoted = false;
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] == '\'') quoted = !quoted;
      else if (!quoted && letters[i] == 'c') letters[i] = 'E';
      else if (!quoted && (letters[i] == 'b' || letters[i] == 'B')) letters[i] = 'a';
    }
    call.args[0] = new String(letters);
  }
}
