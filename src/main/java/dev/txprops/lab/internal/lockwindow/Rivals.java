package dev.txprops.lab.internal.lockwindow;

import java.time.Duration;

/** What became of unrelated writes to the catalog, sent one after another. */
record Rivals(int sent, int blocked, double meanWaitMs) {
    private static final Duration GAP = Duration.ofMillis(10);

    static Rivals send(RemoteParticipant catalog, int count) {
        int blocked = 0;
        long waitedNanos = 0;
        for (int i = 0; i < count; i++) {
            long start = System.nanoTime();
            blocked += catalog.rivalWrite() ? 0 : 1;
            waitedNanos += System.nanoTime() - start;
            RealTime.sleep(GAP);
        }
        return new Rivals(count, blocked, Math.round(waitedNanos / 1e5 / count) / 10.0);
    }

    @Override
    public String toString() {
        return blocked + " of " + sent + " rival writes blocked";
    }
}
