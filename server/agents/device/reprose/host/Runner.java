package reprose.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.internal.bytecode.InstrumentationConfiguration;
import org.robolectric.pluginapi.Sdk;
import org.robolectric.pluginapi.SdkProvider;
import org.robolectric.pluginapi.config.GlobalConfigProvider;
import org.robolectric.util.inject.Injector;

/** Has Robolectric set up Android for the APK, and run {@code reprose.system.Session} in it. */
final class Runner extends RobolectricTestRunner {
  /** Static, because it holds the loaded framework. */
  private static final Injector INJECTOR =
      defaultInjector()
          .bind(GlobalConfigProvider.class, (GlobalConfigProvider) Runner::config)
          .bind(SdkProvider.class, (SdkProvider) () -> List.of(new Image()))
          .build();

  private static final Properties BUILD = describeApk();

  Runner() throws InitializationError {
    super(reprose.system.Entry.class, INJECTOR);
  }

  @Override
  protected Properties getBuildSystemApiProperties() {
    return BUILD;
  }

  @Override
  protected InstrumentationConfiguration createClassLoaderConfig(FrameworkMethod method) {
    return new InstrumentationConfiguration.Builder(super.createClassLoaderConfig(method))
        .doNotAcquirePackage("reprose.boot.")
        .doNotAcquirePackage("reprose.host.")
        .doNotAcquirePackage("com.google.gson.")
        .build();
  }

  private static Config config() {
    return new Config.Builder()
        .setSdk(Options.API)
        .setQualifiers("en-rUS-w411dp-h731dp-port-notnight-xhdpi-finger")
        .build();
  }

  /** Robolectric takes the target level only from a manifest in text, so it gets a stub of one. */
  private static Properties describeApk() {
    Path manifest = Path.of(Options.SCRATCH, "AndroidManifest.xml");
    try {
      Files.writeString(
          manifest,
          """
          <manifest xmlns:android="http://schemas.android.com/apk/res/android" package="%s">
            <uses-sdk android:minSdkVersion="%s" android:targetSdkVersion="%s"/>
            <application android:name="android.app.Application"/>
          </manifest>
          """
              .formatted(Options.PACKAGE, Options.MIN_SDK, Options.TARGET_SDK));
    } catch (IOException full) {
      throw new UncheckedIOException(full);
    }
    Properties build = new Properties();
    build.setProperty("android_merged_manifest", manifest.toString());
    build.setProperty("android_resource_apk", Options.APK);
    return build;
  }

  /** The one Android that Robolectric gets to know, so that it downloads none. */
  private static final class Image extends Sdk {
    Image() {
      super(Options.API);
    }

    @Override
    public String getAndroidVersion() {
      return String.valueOf(Options.API);
    }

    @Override
    public String getAndroidCodeName() {
      return "REL";
    }

    @Override
    public Path getJarPath() {
      return Path.of(Options.IMAGE);
    }

    @Override
    public boolean isSupported() {
      return true;
    }

    @Override
    public String getUnsupportedMessage() {
      return "";
    }

    @Override
    public void verifySupportedSdk(String testClass) {}
  }
}
