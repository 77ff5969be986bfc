package benchmark;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Runs a second, txprops through its public API beside Lincheck. Each piece of work has a JVM of its own. */
public final class Benchmark {
    private static final LongAdder SCHEDULES = new LongAdder();
    /** On two cores the compiler needs this long, for Lincheck as for txprops. */
    private static final int WARM_UP_SECONDS = 30;

    private static final int LINCHECKS_SECONDS = 6;

    /** Its rate differs twofold from one JVM to the next, so it gets its best. */
    private static final int LINCHECKS_JVMS = 3;

    private Benchmark() {}

    public static void main(String[] arguments) throws Exception {
        if (arguments.length > 0) {
            double[] rates = arguments[0].equals("lincheck")
                    ? new double[] {lincheck()}
                    : TxpropsWork.rates(TxpropsWork.named(arguments[0]), WARM_UP_SECONDS, 1, 2);
            System.out.println(DoubleStream.of(rates).mapToObj(Double::toString).collect(Collectors.joining(" ")));
            System.exit(0);
        }
        double lincheck = 0;
        for (int jvm = 1; jvm <= LINCHECKS_JVMS; jvm++) {
            double rate = inANewJvm("lincheck")[0];
            System.out.printf(Locale.ROOT, "Lincheck, JVM %d: %,.0f a second%n", jvm, rate);
            lincheck = Math.max(lincheck, rate);
        }
        for (String name : List.of(TxpropsWork.LINCHECKS_WORK.name(), "watch/optimistic", "two-phase/durable")) {
            double[] rates = inANewJvm(name);
            double one = rates[0];
            double two = rates[1];
            System.out.printf(
                    Locale.ROOT,
                    "%s: %,.0f a second on one worker, %,.0f on two (%.2f times)%n",
                    name,
                    one,
                    two,
                    two / one);
            if (name.equals(TxpropsWork.LINCHECKS_WORK.name())) {
                System.out.printf(
                        Locale.ROOT, "  %.1f and %.1f times Lincheck's best%n", one / lincheck, two / lincheck);
            }
        }
    }

    private static double[] inANewJvm(String work) throws IOException, InterruptedException {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Benchmark.class.getName(),
                        work)
                .redirectErrorStream(true)
                .start();
        List<String> lines = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
        if (jvm.waitFor() != 0) {
            throw new IllegalStateException(work + " failed:\n" + String.join("\n", lines));
        }
        return Stream.of(lines.get(lines.size() - 1).split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    /** A method, so that Lincheck can be told to leave it alone: it restores the static fields that it sees. */
    static void countSchedule() {
        SCHEDULES.increment();
    }

    private static double lincheck() throws InterruptedException {
        Thread checker = new Thread(LincheckBorrows::run);
        checker.start();
        TimeUnit.SECONDS.sleep(WARM_UP_SECONDS);
        long before = SCHEDULES.sum();
        long start = System.nanoTime();
        TimeUnit.SECONDS.sleep(LINCHECKS_SECONDS);
        if (!checker.isAlive()) {
            throw new IllegalStateException("Lincheck stopped");
        }
        return (SCHEDULES.sum() - before) * 1e9 / (System.nanoTime() - start);
    }
}
