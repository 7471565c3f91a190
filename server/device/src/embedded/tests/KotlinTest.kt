import androidx.test.core.app.ActivityScenario
import androidx.test.espresso.Espresso.onView
import androidx.test.espresso.action.ViewActions.click
import androidx.test.espresso.action.ViewActions.longClick
import androidx.test.espresso.matcher.ViewMatchers.withText
import androidx.test.ext.junit.runners.AndroidJUnit4
import androidx.test.platform.app.InstrumentationRegistry
import androidx.test.uiautomator.UiDevice
import org.junit.Test
import org.junit.runner.RunWith

@RunWith(AndroidJUnit4::class)
class KotlinTest {
    @Test
    fun `rotating with the dialog open`() {
        val instrumentation = InstrumentationRegistry.getInstrumentation()
        val packages = instrumentation.targetContext.packageManager
        ActivityScenario.launch<android.app.Activity>(packages.getLaunchIntentForPackage("org.reprose.notes")!!)
        onView(withText("Get started")).perform(click())
        onView(withText("Groceries")).perform(longClick())
        onView(withText("Rename")).perform(click())
        UiDevice.getInstance(instrumentation).setOrientationLeft()
    }
}
