package dev.txprops.check.internal;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Code under test that calls {@code System.exit(0)} must not end a check as if it had passed. */
public final class ExitGuard {
    private static final int INCONCLUSIVE = 3;
    private static final AtomicInteger CHECKS = new AtomicInteger();

    /** What is guarded. */
    public interface Work<T, X extends Throwable> {
        T run() throws X;
    }

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(ExitGuard::onExit, "txprops-exit-guard"));
    }

    private ExitGuard() {}

    public static <T, X extends Throwable> T during(Work<T, X> work) throws X {
        CHECKS.incrementAndGet();
        try {
            return work.run();
        } finally {
            CHECKS.decrementAndGet();
        }
    }

    private static void onExit() {
        if (CHECKS.get() == 0) {
            return;
        }
        // An actor on a virtual thread is in no list of threads, so then none is found.
        List<StackTraceElement> exiting = Thread.getAllStackTraces().values().stream()
                .map(List::of)
                .filter(stack -> hasFrameOf(stack, "java.lang.Shutdown"))
                .findFirst()
                .orElse(List.of());
        // Ctrl-C, or a test runner that has lost patience, keeps its own exit code.
        if (exiting.isEmpty() || hasFrameOf(exiting, "dev.txprops.")) {
            System.err.println("txprops: inconclusive: the code under test called System.exit" + caller(exiting)
                    + ". Throw an exception there; the fault CRASH is what ends a node.");
            Runtime.getRuntime().halt(INCONCLUSIVE);
        }
    }

    private static boolean hasFrameOf(List<StackTraceElement> stack, String prefix) {
        return stack.stream().anyMatch(frame -> frame.getClassName().startsWith(prefix));
    }

    private static String caller(List<StackTraceElement> stack) {
        return stack.stream()
                .filter(frame -> !"java.base".equals(frame.getModuleName()))
                .findFirst()
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }
}
