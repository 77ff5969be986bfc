package dev.txprops.port;

/** The outside world: what is sent here cannot be taken back. */
@FunctionalInterface
public interface EffectSink {
    /** Sends {@code message}. The receiver drops it if it has already seen {@code key}. */
    void emit(String key, String message);
}
