package dev.txprops.check.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.Progress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CheckerTest {
    @Test
    void anExhaustiveSearchThatIsStoppedSaysSo() {
        AtomicInteger polls = new AtomicInteger();
        Progress impatient = new Progress() {
            @Override
            public boolean cancelled() {
                return polls.incrementAndGet() > 10;
            }
        };

        Checked checked = Checker.check(
                Registry.load(null).named("watch/optimistic"),
                Settings.defaults().withExhaustive(1),
                impatient);

        assertThat(checked.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(checked.runs()).isPositive();
        assertThat(checked.toString()).contains("NOT finished", "stopped before the search was done");
    }
}
