package dev.txprops.catalogue.saga;

import dev.txprops.catalogue.lending.LedgerAction;
import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.port.EffectSink;
import dev.txprops.port.Sql;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Broken: reserves a book without looking at the shelf. */
final class UnguardedReserve extends LedgerAction {
    UnguardedReserve(LendingStep step, ToIntFunction<String> bookOf, Predicate<String> refuses, EffectSink mail) {
        super(step, bookOf, refuses, mail);
    }

    @Override
    protected boolean onShelf(Sql sql, int book) {
        return true;
    }
}
