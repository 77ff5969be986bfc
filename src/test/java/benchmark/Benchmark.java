package benchmark;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Schedules a second, txprops beside Lincheck. Each row has a JVM of its own, and all are timed in the same way. */
public final class Benchmark {
    private static final LongAdder SCHEDULES = new LongAdder();

    private static final int WARM_UP_SECONDS = Integer.getInteger("warmUp", 30);
    private static final int SECONDS = 10;

    private enum Row {
        LINCHECK(LincheckBorrows::run),
        ONE_WORKER(TxpropsWork::borrows),
        TWO_WORKERS(TxpropsWork::borrows, TxpropsWork::borrows),
        ONE_WORKER_BESIDE_TWO_BUSY_LOOPS(TxpropsWork::borrows, Benchmark::spin, Benchmark::spin),
        TWO_PHASE_ON_SQLITE(TxpropsWork::twoPhase);

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Runnable> threads;

        Row(Runnable... threads) {
            this.threads = List.of(threads);
        }
    }

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 1) {
            measure(Row.valueOf(arguments[0]));
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        for (Row row : Row.values()) {
            int exitCode = new ProcessBuilder(
                            java,
                            "-DwarmUp=" + WARM_UP_SECONDS,
                            "-cp",
                            System.getProperty("java.class.path"),
                            Benchmark.class.getName(),
                            row.name())
                    .inheritIO()
                    .start()
                    .waitFor();
            if (exitCode != 0) {
                throw new IllegalStateException(row + " failed");
            }
        }
    }

    /** A method, so that Lincheck can be told to leave it alone: it restores the static fields that it sees. */
    static void countSchedule() {
        SCHEDULES.increment();
    }

    private static void measure(Row row) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        List<Thread> threads = row.threads.stream().map(Thread::new).toList();
        threads.forEach(Thread::start);
        TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
        long before = SCHEDULES.sum();
        long start = System.nanoTime();
        TimeUnit.SECONDS.sleep(SECONDS);
        double rate = (SCHEDULES.sum() - before) * 1e9 / (System.nanoTime() - start);
        System.out.printf(
                Locale.ROOT,
                "%-34s %,8.0f schedules a second%n",
                row.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                rate);
        if (row != Row.LINCHECK) {
            // So that the simulators remove their files.
            TxpropsWork.stopped = true;
            threads.get(0).join();
        }
        System.exit(0);
    }

    private static void spin() {
        while (!TxpropsWork.stopped) {}
    }
}
