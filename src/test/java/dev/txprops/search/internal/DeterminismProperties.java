package dev.txprops.search.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Definition;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Trace;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DeterminismProperties implements AutoCloseable {
    private final Simulator used = new Simulator();
    private final Simulator other = new Simulator();

    @Override
    public void close() {
        used.close();
        other.close();
    }

    /** Whatever the simulator ran before, and with the workload read back as from a file. */
    @Property(tries = 200)
    void theSameWorkloadAndScheduleGiveTheSameTrace(@ForAll("scenarios") Definition scenario, @ForAll long seed) {
        Workload workload = scenario.generate(List.of(0L), List.of(seed)).get(0);

        Trace first = used.runInDetail(workload.wiring(), scenario.rules(), new RandomScheduler(seed));
        Trace second =
                other.runInDetail(scenario.reloaded(workload).wiring(), scenario.rules(), new Replay(first.schedule()));

        assertThat(second.steps()).isNotEmpty().isEqualTo(first.steps());
        assertThat(second.violation()).isEqualTo(first.violation());
    }

    @Provide
    Arbitrary<Definition> scenarios() {
        return Arbitraries.of(Registry.load(null).select(List.of()));
    }
}
