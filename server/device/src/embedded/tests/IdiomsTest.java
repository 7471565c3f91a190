import static androidx.test.espresso.Espresso.onData;
import static androidx.test.espresso.Espresso.onIdle;
import static androidx.test.espresso.Espresso.onView;
import static androidx.test.espresso.action.ViewActions.click;
import static androidx.test.espresso.action.ViewActions.closeSoftKeyboard;
import static androidx.test.espresso.action.ViewActions.doubleClick;
import static androidx.test.espresso.action.ViewActions.longClick;
import static androidx.test.espresso.action.ViewActions.pressImeActionButton;
import static androidx.test.espresso.action.ViewActions.replaceText;
import static androidx.test.espresso.action.ViewActions.swipeLeft;
import static androidx.test.espresso.action.ViewActions.typeText;
import static androidx.test.espresso.assertion.ViewAssertions.doesNotExist;
import static androidx.test.espresso.assertion.ViewAssertions.matches;
import static androidx.test.espresso.matcher.PreferenceMatchers.withTitleText;
import static androidx.test.espresso.matcher.RootMatchers.isPlatformPopup;
import static androidx.test.espresso.matcher.ViewMatchers.isDisplayed;
import static androidx.test.espresso.matcher.ViewMatchers.withContentDescription;
import static androidx.test.espresso.matcher.ViewMatchers.withResourceName;
import static androidx.test.espresso.matcher.ViewMatchers.withText;
import static org.hamcrest.Matchers.anything;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import android.content.Context;
import android.content.Intent;
import androidx.test.core.app.ActivityScenario;
import androidx.test.ext.junit.runners.AndroidJUnit4;
import androidx.test.platform.app.InstrumentationRegistry;
import androidx.test.uiautomator.By;
import androidx.test.uiautomator.BySelector;
import androidx.test.uiautomator.UiDevice;
import androidx.test.uiautomator.Until;
import java.io.File;
import java.io.FileWriter;
import java.io.Writer;
import java.util.regex.Pattern;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;

/** Each name says what should become of the test on the fixture with its bugs. */
@RunWith(AndroidJUnit4.class)
public class IdiomsTest {
  private static final String PACKAGE = "org.reprose.notes";

  private final Context context = InstrumentationRegistry.getInstrumentation().getTargetContext();
  private final UiDevice device = UiDevice.getInstance(InstrumentationRegistry.getInstrumentation());
  private final Intent launcher = context.getPackageManager().getLaunchIntentForPackage(PACKAGE);
  private ActivityScenario<?> scenario;

  @Before
  public void launch() {
    scenario = ActivityScenario.launch(launcher);
    tap("Get started");
  }

  @Test
  public void passesWithText() {
    tapId("disc");
    onView(withResourceName("title")).perform(replaceText("Te"), pressImeActionButton());
    onView(withResourceName("body")).perform(typeText("Green"), closeSoftKeyboard());
    onView(withResourceName("body")).check(matches(withText("Green")));
    device.pressEnter();
    device.pressHome();
    context.startActivity(launcher.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
    tapId("save");
    onView(withResourceName("count")).check(matches(withText("4 notes")));
    scenario.close();
  }

  @Test
  public void passesWithGestures() {
    openFromMenu("Sketch");
    onView(withContentDescription("Canvas")).perform(swipeLeft());
    onView(withResourceName("gesture")).check(matches(withText("Swiped left")));
    onView(withContentDescription("Canvas")).perform(doubleClick());
    onView(withResourceName("gesture")).check(matches(withText("Double tapped")));
    device.pressBack();
    onView(withResourceName("gesture")).check(doesNotExist());
  }

  @Test
  public void passesWithAList() {
    openFromMenu("Templates");
    onData(anything()).atPosition(30).check(matches(isDisplayed()));
    onIdle();
  }

  @Test
  public void passesWithSettings() throws Exception {
    File file = new File(context.getExternalCacheDir(), "note.txt");
    try (Writer writer = new FileWriter(file)) {
      writer.write("hello");
    }
    device.executeShellCommand("mkdir -p /sdcard/Notes");
    device.executeShellCommand("cp " + file + " /sdcard/Notes/note.txt");
    assertEquals(5, new File("/sdcard/Notes/note.txt").length());
    device.executeShellCommand("cmd uimode night yes");
    device.executeShellCommand("cmd locale set-app-locales " + PACKAGE + " --locales de");
    onView(withText("Notizen")).check(matches(isDisplayed()));
  }

  @Test
  public void passesWithPermission() {
    askForLocation("allow");
    assertNull(device.wait(Until.findObject(button("allow")), 5000));
  }

  @Test
  public void crashesOnDenial() {
    askForLocation("deny");
  }

  @Test
  public void crashesInAClick() throws Exception {
    device.executeShellCommand("cmd connectivity airplane-mode enable");
    openFromMenu("Tools");
    tap("Sync now");
  }

  @Test
  public void crashesAfterTheLastAction() {
    tapId("corner");
    onData(withTitleText("Back up now")).perform(click());
  }

  @Test
  public void crashesOnRotation() throws Exception {
    onView(withText("Groceries")).perform(longClick());
    tap("Rename");
    device.setOrientationLeft();
  }

  @Test
  public void crashesInANewProcess() throws Exception {
    tapId("corner");
    onData(withTitleText("Reopen last note")).perform(click());
    device.pressHome();
    device.executeShellCommand("am kill " + PACKAGE);
    context.startActivity(launcher.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
  }

  @Test
  public void failsToFindAView() {
    tap("Nowhere");
  }

  private void askForLocation(String answer) {
    tapId("disc");
    tapId("add_location");
    device.wait(Until.findObject(button(answer)), 5000).click();
  }

  private void openFromMenu(String item) {
    device.pressMenu();
    onView(withText(item)).inRoot(isPlatformPopup()).perform(click());
  }

  private static BySelector button(String answer) {
    return By.res(Pattern.compile(".*:id/permission_" + answer + ".*button"));
  }

  private static void tap(String text) {
    onView(withText(text)).perform(click());
  }

  private static void tapId(String id) {
    onView(withResourceName(id)).perform(click());
  }
}
