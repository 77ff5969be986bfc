package dev.txprops.sim.internal.serial;

import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.serial.Order.Gap;
import java.util.List;
import java.util.Set;

/**
 * How a run ended.
 *
 * @param attempts in the order in which they ended
 * @param tables the stores, without the columns that the scenario leaves out
 * @param millis how much virtual time passed
 * @param otherGaps of a one-at-a-time run, for each turn, the gaps that would have made another run
 */
record Ending(List<Attempt> attempts, List<State.Table> tables, long millis, List<Set<Gap>> otherGaps) {}
