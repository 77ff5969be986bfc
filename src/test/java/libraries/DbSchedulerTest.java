package libraries;

import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LOST_SQL_CONNECTION;
import static libraries.Verdicts.breaks;
import static libraries.Verdicts.holds;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.kagkarlsson.scheduler.PollingStrategyConfig;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.testhelper.ManualScheduler;
import com.github.kagkarlsson.scheduler.testhelper.SettableClock;
import com.github.kagkarlsson.scheduler.testhelper.TestHelper;
import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** db-scheduler on PostgreSQL: how often do two servers run each of two one-time jobs? */
@Tag("full")
class DbSchedulerTest {
    private static final String SCHEMA = """
            CREATE TABLE scheduled_tasks (task_name text, task_instance text, task_data bytea,
                execution_time timestamptz NOT NULL, picked boolean NOT NULL, picked_by text,
                last_success timestamptz, last_failure timestamptz, consecutive_failures int,
                last_heartbeat timestamptz, version bigint NOT NULL, priority smallint,
                PRIMARY KEY (task_name, task_instance))""";
    private static final List<String> JOBS = List.of("ann", "bob");
    private static final List<PollingStrategyConfig> STRATEGIES =
            List.of(PollingStrategyConfig.DEFAULT_FETCH, PollingStrategyConfig.DEFAULT_SELECT_FOR_UPDATE);

    enum Runs {
        EXACTLY_ONCE,
        AT_LEAST_ONCE
    }

    private static Scenario<?> mail(PollingStrategyConfig strategy, Runs promise) {
        return Scenario.of("db-scheduler/mail", world -> {
            Database database = world.node("postgres").postgres(SCHEMA);
            History<String> sent = world.history("sent");
            OneTimeTask<Void> mail = Tasks.oneTime("mail").execute((job, context) -> sent.add(job.getId()));
            // The real scheduler's loop waits in Object.wait, so we drive the library's manual one.
            Supplier<ManualScheduler> schedulers = () -> TestHelper.createManualScheduler(database, mail)
                    .clock(new JdkClock())
                    .pollingStrategy(strategy)
                    .build();
            JOBS.forEach(job -> schedulers.get().schedule(mail.instance(job), Instant.now()));
            for (String name : List.of("east", "west")) {
                Node server = world.node(name);
                server.executor(name, 1).execute(() -> schedulers.get().runAnyDueExecutions());
            }
            Runnable sweep = () -> {
                while (!database.column("SELECT 1 FROM scheduled_tasks").isEmpty()) {
                    world.clock().sleep(Duration.ofHours(1));
                    ManualScheduler scheduler = schedulers.get();
                    try {
                        scheduler.runDeadExecutionDetection();
                        scheduler.runAnyDueExecutions();
                    } catch (RuntimeException asTheRealLoopDoes) {
                        // The next round tries again.
                    }
                }
            };
            Node late = world.node("north");
            Executor housekeeper = late.executor("north", 1);
            housekeeper.execute(sweep);
            late.onRestart("restart", () -> housekeeper.execute(sweep));
            world.eventually("no job is lost", () -> assertThat(sent.entries()).containsAll(JOBS));
            if (promise == Runs.EXACTLY_ONCE) {
                world.always(
                        "no job runs twice", () -> assertThat(sent.entries()).doesNotHaveDuplicates());
            }
        });
    }

    private static final class JdkClock extends SettableClock {
        @Override
        public Instant now() {
            return Instant.now();
        }
    }

    @Test
    void withoutFaultsEachJobRunsOnce() {
        STRATEGIES.forEach(strategy -> holds(mail(strategy, Runs.EXACTLY_ONCE)));
    }

    @Test
    void noFaultLosesAJob() {
        STRATEGIES.forEach(
                strategy -> holds(mail(strategy, Runs.AT_LEAST_ONCE).withFaults(CRASH, LOST_SQL_CONNECTION)));
    }

    @Test
    void aCrashAfterAJobRunsItAgain() {
        assertThat(breaks(mail(PollingStrategyConfig.DEFAULT_FETCH, Runs.EXACTLY_ONCE)
                        .withFaults(CRASH)))
                .contains("no job runs twice", "crashes");
    }
}
