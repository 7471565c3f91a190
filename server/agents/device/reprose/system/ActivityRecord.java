package reprose.system;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Bundle;
import android.os.IBinder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What the system knows of one entry of the back stack. */
public final class ActivityRecord {
  public final IBinder token = new Binder();

  /** Null until it is created, and after its process has died. */
  public Activity activity;

  /** Null for a screen of another app. */
  public ActivityInfo info;

  /** Null for an activity of the app. */
  public OtherScreen other;

  Parcelled<Intent> intent;
  Parcelled<Bundle> savedState;

  /** Results and new intents, which are due before it resumes. */
  final List<Consumer<Activity>> deliveries = new ArrayList<>();

  ActivityRecord resultTo;
  String resultWho;
  int requestCode;

  Configuration configuration;
  int orientation = ActivityInfo.SCREEN_ORIENTATION_UNSPECIFIED;
  boolean noHistory;
  boolean resumed;
  boolean stopped;
  boolean finishing;
  boolean mustRecreate;
}
