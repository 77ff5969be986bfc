package benchmark;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.txprops.protocol.watch.Borrower;
import dev.txprops.sim.internal.InMemoryStore;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/** The same borrows on the same store under Lincheck's model checker, set up in the fastest way that we found. */
public final class LincheckBorrows {
    private final InMemoryStore store = new InMemoryStore(() -> 0);

    @Operation
    public void borrow() {
        new Borrower(store, TxpropsWork.LIMIT).borrow("branch");
    }

    @Validate
    public void noLimitOverrun() {
        if (store.connect().count("branch") > TxpropsWork.LIMIT) {
            throw new AssertionError("limit overrun");
        }
        Benchmark.countSchedule();
    }

    static void run() {
        ManagedStrategyGuarantee.MethodBuilder store =
                forClasses((String type) -> type.contains("InMemoryStore") || type.contains("KeyValue"));
        new ModelCheckingOptions()
                .threads(TxpropsWork.CLIENTS)
                .actorsPerThread(TxpropsWork.BORROWS)
                .actorsBefore(0)
                .actorsAfter(0)
                .iterations(Integer.MAX_VALUE)
                .invocationsPerIteration(10_000)
                .verifier(EpsilonVerifier.class)
                // A command is one step and a connection is none, as in txprops.
                .addGuarantee(store.methods("connect", "close").ignore())
                .addGuarantee(store.methods("send", "count", "watch", "unwatch", "exec")
                        .treatAsAtomic())
                .addGuarantee(forClasses(Benchmark.class.getName()).allMethods().ignore())
                .check(LincheckBorrows.class);
    }
}
