package dev.txprops.sim.internal.net;

import dev.txprops.sim.internal.runtime.Host;

/** The two ends of a message. {@code sender} is the lane that it left from. */
public record Envelope(Host source, Host destination, String sender) {}
