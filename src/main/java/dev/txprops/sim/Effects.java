package dev.txprops.sim;

import dev.txprops.port.EffectSink;
import java.util.Map;

/**
 * A record of what left the system. Each {@link #emit} is a step, and no crash takes it back.
 *
 * <p>Only txprops implements this interface.
 */
public interface Effects extends EffectSink {
    /** For invariants: the message received under each key, in order of arrival. Repeats of a key were dropped. */
    Map<String, String> received();
}
