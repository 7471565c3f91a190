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
import reprose.host.Options;

/**
 * Runs jobs when they are due. The phone is never idle or charging, and no content triggers one.
 */
public final class Jobs {
  private static final Map<Integer, Run> running = new HashMap<>();

  private static final Map<Integer, Runnable> waiting = new HashMap<>();
  private static final long RETRY_MILLIS = 5000;

  private record Run(JobInfo job, Queue<Object> work) implements ServiceConnection {
    @Override
    public void onServiceConnected(ComponentName name, IBinder service) {
      JobParameters parameters = blankParameters();
      Reflect.set(parameters, "jobId", job.getId());
      Reflect.set(parameters, "extras", job.getExtras());
      if (Options.API >= 26) Reflect.set(parameters, "transientExtras", job.getTransientExtras());
      Reflect.call(IJobService.Stub.asInterface(service), "startJob", parameters);
    }

    @Override
    public void onServiceDisconnected(ComponentName name) {}
  }

  private Jobs() {}

  static synchronized void prepare() {
    running.clear();
    waiting.clear();
  }

  @Hook("android.app.JobSchedulerImpl#schedule")
  public static void schedule(Call call) {
    JobInfo job = call.arg(0);
    boolean isTriggered = Options.API >= 24 && job.getTriggerContentUris() != null;
    boolean isHeld = job.isRequireCharging() || job.isRequireDeviceIdle() || isTriggered;
    if (isHeld && job.getMaxExecutionDelayMillis() == 0) return;
    long delay = isHeld ? job.getMaxExecutionDelayMillis() : job.getMinLatencyMillis();
    await(call.self(), job, job.isPeriodic() ? job.getIntervalMillis() : delay);
  }

  @Hook("android.app.JobSchedulerImpl#cancel,cancelAll")
  public static synchronized void cancel(Call call) {
    waiting.keySet().removeIf(id -> call.args.length == 0 || id.equals(call.args[0]));
  }

  @Hook("android.app.job.JobService#jobFinished")
  public static void finished(Call call) {
    end(call.<JobParameters>arg(0).getJobId());
  }

  private static synchronized void await(JobScheduler scheduler, JobInfo job, long delay) {
    Runnable ring =
        new Runnable() {
          @Override
          public void run() {
            ring(scheduler, job, this);
          }
        };
    waiting.put(job.getId(), ring);
    MainLoop.handler()
        .postDelayed(ring, Math.min(Math.max(delay, MainLoop.FRAME_MILLIS), Integer.MAX_VALUE));
  }

  @SuppressWarnings("deprecation")
  private static synchronized void ring(JobScheduler scheduler, JobInfo job, Runnable ring) {
    if (waiting.get(job.getId()) != ring) return;
    if (job.getNetworkType() != JobInfo.NETWORK_TYPE_NONE && Phone.isInAirplaneMode()) {
      await(scheduler, job, RETRY_MILLIS);
      return;
    }
    if (job.isPeriodic()) await(scheduler, job, job.getIntervalMillis());
    else scheduler.cancel(job.getId());
    end(job.getId());
    start(job);
  }

  private static void start(JobInfo job) {
    Run run = new Run(job, new ArrayDeque<>());
    running.put(job.getId(), run);
    Intent service = new Intent().setComponent(job.getService());
    AppProcess.application().bindService(service, run, Context.BIND_AUTO_CREATE);
  }

  private static synchronized void end(int id) {
    if (running.containsKey(id)) AppProcess.application().unbindService(running.remove(id));
  }

  @Hook("android.app.JobSchedulerImpl#enqueue")
  public static synchronized Object enqueue(Call call) {
    JobInfo job = call.arg(0);
    if (!running.containsKey(job.getId())) start(job);
    running.get(job.getId()).work.add(call.args[1]);
    return JobScheduler.RESULT_SUCCESS;
  }

  @Hook("android.app.job.JobParameters#dequeueWork")
  public static synchronized Object dequeue(Call call) {
    int id = call.<JobParameters>self().getJobId();
    Run run = running.get(id);
    if (run == null) return null;
    if (run.work.isEmpty()) end(id);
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
