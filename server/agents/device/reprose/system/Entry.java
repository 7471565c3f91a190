package reprose.system;

import org.junit.Test;

/** The "test" that Robolectric runs. It is loaded outside too, so it names nothing of Android. */
public final class Entry {
  @Test
  public void serve() throws Exception {
    Session.serve();
  }
}
