package benchmark;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/**
 * The same commands under Lincheck's model checker, set up in the fastest way that we found. Lincheck pays for every
 * call and field that it instruments, so it gets a bare loop and a two-field store in place of ours.
 */
public final class LincheckBorrows {
    private final Counter counter = new Counter();

    private static final class Counter {
        private int count;
        private int version;

        int watch() {
            return version;
        }

        int get() {
            return count;
        }

        void unwatch() {}

        boolean exec(int watched, int newCount) {
            if (watched != version) {
                return false;
            }
            count = newCount;
            version++;
            return true;
        }
    }

    @Operation
    public void borrow() {
        while (true) {
            int watched = counter.watch();
            int count = counter.get();
            if (count >= TxpropsWork.LIMIT) {
                counter.unwatch();
                return;
            }
            if (counter.exec(watched, count + 1)) {
                return;
            }
        }
    }

    @Validate
    public void noLimitOverrun() {
        if (counter.get() > TxpropsWork.LIMIT) {
            throw new AssertionError("limit overrun");
        }
        Benchmark.countSchedule();
    }

    static void run() {
        new ModelCheckingOptions()
                .threads(TxpropsWork.CLIENTS)
                .actorsPerThread(TxpropsWork.BORROWS)
                .actorsBefore(0)
                .actorsAfter(0)
                .iterations(Integer.MAX_VALUE)
                .invocationsPerIteration(10_000)
                .verifier(EpsilonVerifier.class)
                // A command is one step, as in txprops.
                .addGuarantee(forClasses(Counter.class.getName()).allMethods().treatAsAtomic())
                .addGuarantee(forClasses(Benchmark.class.getName()).allMethods().ignore())
                .check(LincheckBorrows.class);
    }
}
