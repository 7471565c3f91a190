package reprose.probe;

import io.cucumber.plugin.ConcurrentEventListener;
import io.cucumber.plugin.event.EventPublisher;
import io.cucumber.plugin.event.TestCaseFinished;
import io.cucumber.plugin.event.TestCaseStarted;
import io.cucumber.plugin.event.TestStepFinished;

/** For Cucumber 5 and later. */
public final class Plugin implements ConcurrentEventListener {
  @Override
  public void setEventPublisher(EventPublisher events) {
    events.registerHandlerFor(TestCaseStarted.class, it -> Recorder.started(it.getTestCase()));
    events.registerHandlerFor(
        TestStepFinished.class, it -> Recorder.step(it.getTestStep(), it.getResult()));
    events.registerHandlerFor(TestCaseFinished.class, it -> Recorder.finished());
  }
}
