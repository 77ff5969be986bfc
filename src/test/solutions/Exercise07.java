import dev.txprops.exercise.Exercise;
import dev.txprops.sim.Fault;
import java.util.Map;
import net.jqwik.api.Example;

/** Each bug is an assumption, and its fault is what makes the assumption false. Some have more than one such fault. */
class Exercise07 implements Exercise.Faults {
    @Override
    public Map<String, Fault> faults() {
        return Map.of(
                "forgetful", Fault.CRASH,
                "obedient", Fault.LOST_REPLY,
                "impatient", Fault.PAUSE,
                "tidy", Fault.LATE_DELIVERY);
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}
