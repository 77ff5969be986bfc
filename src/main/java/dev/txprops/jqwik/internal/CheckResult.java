package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Checked;
import dev.txprops.jqwik.Result;

/** The public face of {@link Checked}. */
record CheckResult(Checked checked) implements Result {
    @Override
    public long runs() {
        return checked.runs();
    }

    @Override
    public boolean searchedToTheEnd() {
        return checked.searchedToTheEnd();
    }

    @Override
    public String toString() {
        return checked.toString();
    }
}
