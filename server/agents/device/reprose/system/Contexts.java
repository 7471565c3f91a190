package reprose.system;

import android.content.Context;

/** Base contexts for the components that we create ourselves. */
final class Contexts {
  private Contexts() {}

  static Context forComponent(Context component) {
    Context app = AppProcess.application().getBaseContext();
    Context base = Reflect.call(app.getClass(), "createAppContext", AppProcess.thread(), Reflect.get(app, "mPackageInfo"));
    Reflect.set(base, "mOuterContext", component);
    return base;
  }
}
