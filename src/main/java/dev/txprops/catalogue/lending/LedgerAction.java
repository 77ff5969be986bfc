package dev.txprops.catalogue.lending;

import dev.txprops.port.EffectSink;
import dev.txprops.port.Sql;
import dev.txprops.protocol.saga.Action;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** A {@link LendingStep} as ledger rows. Nothing is erased: an undo is a second row, with the amount negated. */
public class LedgerAction implements Action {
    /** The ledger. An entry is {@code done}, {@code refused} or {@code undone}. */
    public static final String SCHEMA = "CREATE TABLE ledger (loan TEXT, book INT, entry TEXT, amount INT);";

    /** The message of {@link LendingStep#NOTIFY}. */
    public static final String NOTICE = "your book is ready";

    /** The message that follows {@link #NOTICE} when the saga walks back. */
    public static final String CORRECTION = "correction: the loan is cancelled";

    private final LendingStep step;
    private final ToIntFunction<String> bookOf;
    private final Predicate<String> refuses;
    private final EffectSink mail;

    /**
     * Creates the action.
     *
     * @param step which step this is
     * @param bookOf the book of each loan
     * @param refuses the loans that this service turns down
     * @param mail where an irreversible step sends its messages, keyed by the loan
     */
    public LedgerAction(LendingStep step, ToIntFunction<String> bookOf, Predicate<String> refuses, EffectSink mail) {
        this.step = step;
        this.bookOf = bookOf;
        this.refuses = refuses;
        this.mail = mail;
    }

    @Override
    public boolean apply(Sql sql, String loan) {
        if (refuses.test(loan) || (step == LendingStep.RESERVE && !onShelf(sql, bookOf.applyAsInt(loan)))) {
            enter(sql, loan, "refused", 0);
            return false;
        }
        if (step.irreversible()) {
            mail.emit(loan, NOTICE);
        }
        enter(sql, loan, "done", step.amount());
        return true;
    }

    @Override
    public void undo(Sql sql, String loan) {
        if (step.irreversible()) {
            mail.emit(loan + " correction", CORRECTION);
        }
        enter(sql, loan, "undone", -step.amount());
    }

    /** Returns whether every reservation of the book has been undone. */
    protected boolean onShelf(Sql sql, int book) {
        return sql.rows("SELECT sum(amount) FROM ledger WHERE book = ?", row -> row.getInt(1), book)
                        .get(0)
                == 0;
    }

    private void enter(Sql sql, String loan, String entry, int amount) {
        sql.update("INSERT INTO ledger VALUES (?, ?, ?, ?)", loan, bookOf.applyAsInt(loan), entry, amount);
    }
}
