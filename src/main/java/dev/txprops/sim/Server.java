package dev.txprops.sim;

import java.util.Locale;

/** A real server that a scenario may need, beside the embedded stores. */
public enum Server {
    /** PostgreSQL. The system property {@code txprops.postgres} names a running one by its JDBC URL. */
    POSTGRES,
    /** Redis. The system property {@code txprops.redis} names a running one by its URL. */
    REDIS;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
