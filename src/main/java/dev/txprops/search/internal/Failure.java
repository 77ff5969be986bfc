package dev.txprops.search.internal;

import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.Optional;

/** A run that broke an invariant. */
public record Failure(Workload workload, Trace trace, Violation violation, Size size) {
    /** Empty if the run broke nothing. */
    public static Optional<Failure> of(Workload workload, Trace trace) {
        return Optional.ofNullable(trace.violation())
                .map(violation -> new Failure(workload, trace, violation, Size.of(trace)));
    }

    public String invariant() {
        return violation.invariant();
    }

    public boolean isEndless() {
        return violation.loopLength() > 0;
    }
}
