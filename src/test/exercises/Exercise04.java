import dev.txprops.exercise.Exercise;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.watch.Outcome;
import java.util.function.BiFunction;
import net.jqwik.api.Example;

/*
 * Mend the borrower (30 minutes)
 *
 * This client has three bugs. Grade it, read the counterexample, mend that bug, and grade it again.
 *
 * Goal: borrow adds one to the counter and returns DONE, or finds it at the limit and returns REFUSED.
 * It may return UNKNOWN, but only after a lost connection. The counter never passes the limit, and it
 * agrees with what clients were told.
 *
 *   redis.watch(key)        the next exec on this connection fails if the key changes first
 *   redis.exec(commands)    MULTI and EXEC; the result is empty if a watched key changed
 *
 * Any command throws OutcomeUnknown if the connection is lost, and that connection stays lost.
 *
 * Grade it: ./txprops exercise 4
 */
class Exercise04 implements Exercise.Protocol<BiFunction<KeyValueStore, Integer, Outcome>> {
    private static final String KEY = "branch-1";

    @Override
    public BiFunction<KeyValueStore, Integer, Outcome> protocol() {
        return Exercise04::borrow;
    }

    static Outcome borrow(KeyValueStore store, int limit) {
        while (true) {
            try (KeyValue redis = store.connect()) {
                long count = redis.count(KEY);
                redis.watch(KEY);
                while (count < limit) {
                    if (redis.exec(new Command.Add(KEY, 1)).isPresent()) {
                        return Outcome.DONE;
                    }
                    count = redis.count(KEY);
                }
                return Outcome.REFUSED;
            } catch (OutcomeUnknown lost) {
                // Try again, on a new connection.
            }
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

// <editor-fold defaultstate="collapsed" desc="Spoilers below. --hint shows them one at a time.">
//
//
//
//
//
//
//
//
//
//
//
//
// Hint 1: In each story, find the read that the bad write relied on. Was the key being watched from
//   before that read until the EXEC?
// Hint 2: EXEC clears the watch even when it fails, so every attempt must begin with WATCH and then
//   GET.
// Hint 3: An EXEC that throws may have run all the same. Catch OutcomeUnknown around the exec alone
//   and return UNKNOWN. A command that is lost before it changed nothing, and is safe to retry.
// </editor-fold>
