package reprose.system;

import android.app.job.IJobService;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.content.ComponentName;
import android.content.Context;
import android.content.Intent;
import android.content.ServiceConnection;
import android.os.IBinder;
import java.lang.reflect.Constructor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import reprose.boot.Call;
import reprose.boot.Hook;

/** Runs work that is enqueued for a job, as a JobIntentService's is. Scheduled jobs never run. */
public final class Jobs {
  private static final Map<Integer, Run> running = new HashMap<>();

  private record Run(JobInfo job, Queue<Object> work) implements ServiceConnection {
    @Override
    public void onServiceConnected(ComponentName name, IBinder service) {
      JobParameters parameters = blankParameters();
      Reflect.set(parameters, "jobId", job.getId());
      Reflect.set(parameters, "extras", job.getExtras());
      Reflect.call(IJobService.Stub.asInterface(service), "startJob", parameters);
    }

    @Override
    public void onServiceDisconnected(ComponentName name) {}
  }

  private Jobs() {}

  static synchronized void prepare() {
    running.clear();
  }

  @Hook("android.app.JobSchedulerImpl#enqueue")
  public static synchronized Object enqueue(Call call) {
    JobInfo job = call.arg(0);
    if (!running.containsKey(job.getId())) {
      Run run = new Run(job, new ArrayDeque<>());
      running.put(job.getId(), run);
      Intent service = new Intent().setComponent(job.getService());
      AppProcess.application().bindService(service, run, Context.BIND_AUTO_CREATE);
    }
    running.get(job.getId()).work.add(call.args[1]);
    return JobScheduler.RESULT_SUCCESS;
  }

  @Hook("android.app.job.JobParameters#dequeueWork")
  public static synchronized Object dequeue(Call call) {
    int id = call.<JobParameters>self().getJobId();
    Run run = running.get(id);
    if (run == null) return null;
    if (run.work.isEmpty()) AppProcess.application().unbindService(running.remove(id));
    return run.work.poll();
  }

  @Hook("android.app.job.JobParameters#completeWork,getCallback")
  public static Object ignore(Call call) {
    return null;
  }

  private static JobParameters blankParameters() {
    for (Constructor<?> constructor : JobParameters.class.getConstructors()) {
      Class<?>[] types = constructor.getParameterTypes();
      if (types.length == 0 || types[0] != IBinder.class) continue;
      try {
        return (JobParameters)
            constructor.newInstance(Arrays.stream(types).map(Reflect::zero).toArray());
      } catch (ReflectiveOperationException failed) {
        throw Reflect.rethrow(failed);
      }
    }
    throw new UnsupportedOperationException("JobParameters has no known constructor");
  }
}
