import static androidx.test.espresso.Espresso.onView;
import static androidx.test.espresso.matcher.ViewMatchers.withText;

import android.content.Context;
import androidx.test.core.app.ActivityScenario;
import androidx.test.core.app.ApplicationProvider;
import org.junit.Test;

/** Leaves the first screen's button mirrored. */
public class TurningTest {
  @Test
  public void turns() {
    Context app = ApplicationProvider.getApplicationContext();
    ActivityScenario.launch(
        app.getPackageManager().getLaunchIntentForPackage(app.getPackageName()));
    onView(withText("Get started")).check((view, missing) -> view.setRotationY(180));
  }
}
