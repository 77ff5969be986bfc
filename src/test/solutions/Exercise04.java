import dev.txprops.exercise.Exercise;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.watch.Outcome;
import java.util.function.BiFunction;
import net.jqwik.api.Example;

/** Every attempt watches before it reads, and an unanswered EXEC is never repeated, because it may have run. */
class Exercise04 implements Exercise.Protocol<BiFunction<KeyValueStore, Integer, Outcome>> {
    private static final String KEY = "branch-1";

    @Override
    public BiFunction<KeyValueStore, Integer, Outcome> protocol() {
        return Exercise04::borrow;
    }

    static Outcome borrow(KeyValueStore store, int limit) {
        while (true) {
            try (KeyValue redis = store.connect()) {
                redis.watch(KEY);
                if (redis.count(KEY) >= limit) {
                    return Outcome.REFUSED;
                }
                try {
                    if (redis.exec(new Command.Add(KEY, 1)).isPresent()) {
                        return Outcome.DONE;
                    }
                } catch (OutcomeUnknown unanswered) {
                    return Outcome.UNKNOWN;
                }
            } catch (OutcomeUnknown lostBeforeTheWrite) {
                // Nothing was written, so it is safe to try again.
            }
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}
