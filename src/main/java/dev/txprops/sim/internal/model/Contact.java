package dev.txprops.sim.internal.model;

/** A {@code sometimes} that a store adds by itself, because code can miss it and talk to a real server instead. */
public final class Contact {
    private static final String START = "an actor sends a command to ";
    private static final String END = ", and not to another server";

    private Contact() {}

    public static String with(String store) {
        return START + store + END;
    }

    public static boolean isNamed(String condition) {
        return condition.startsWith(START) && condition.endsWith(END);
    }
}
