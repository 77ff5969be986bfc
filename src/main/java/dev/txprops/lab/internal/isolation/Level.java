package dev.txprops.lab.internal.isolation;

import java.sql.Connection;
import java.util.Locale;

/** An isolation level. With no transaction at all, every anomaly must show: that proves that the search can find it. */
public enum Level {
    NO_TRANSACTION(Connection.TRANSACTION_NONE),
    READ_COMMITTED(Connection.TRANSACTION_READ_COMMITTED),
    REPEATABLE_READ(Connection.TRANSACTION_REPEATABLE_READ),
    SERIALIZABLE(Connection.TRANSACTION_SERIALIZABLE);

    final int jdbc;

    Level(int jdbc) {
        this.jdbc = jdbc;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
