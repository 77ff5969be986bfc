package dev.txprops.port;

/** A source of identifiers. */
@FunctionalInterface
public interface Ids {
    /** Returns an identifier that this source has never returned before. */
    String next();
}
