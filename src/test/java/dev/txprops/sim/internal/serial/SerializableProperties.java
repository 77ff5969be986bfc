package dev.txprops.sim.internal.serial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Keys;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.springframework.jdbc.core.JdbcTemplate;

/** World.serializable against a comparison that shares nothing with it: an interpreter, and every order. */
class SerializableProperties {
    /** X is in SQL and Y is a key. A request has one register, which it returns. */
    enum Op {
        READ_X,
        READ_Y,
        WRITE_X,
        WRITE_Y,
        ADD_X,
        /** Adds a row with a generated id, a UUID and a time, and a second row that refers to it. */
        LOG,
        FAIL_IF_ODD
    }

    /** A request has no answer if the outcome is unknown. */
    record End(long x, long y, List<String> log, Map<Integer, String> answers) {}

    private static final String SCHEMA = """
            CREATE TABLE x (n); INSERT INTO x VALUES (0);
            CREATE TABLE log (id INTEGER PRIMARY KEY, who, uuid, at);
            CREATE TABLE detail (log REFERENCES log, n)""";
    private static final String FAILS = "fails";

    private final Simulator simulator = new Simulator();
    private End end;

    @AfterProperty
    void close() {
        simulator.close();
    }

    @Property(tries = 400, seed = "1")
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void agreesWithBruteForce(
            @ForAll @Size(min = 2, max = 3) List<@Size(min = 1, max = 4) List<Op>> requests, @ForAll long seed) {
        Random random = new Random(seed);
        Trace trace = simulator.run(
                world -> wire(world, requests),
                Rules.DEFAULT.withFaults(Set.of(Fault.CRASH)).withMaxFaults(random.nextInt(3) / 2),
                enabled -> enabled.get(random.nextInt(enabled.size())));
        List<Integer> all = IntStream.range(0, requests.size()).boxed().toList();
        boolean serializable = someOrderGives(requests, List.of(), all);
        assertThat(trace.violation() == null).as("%s", end).isEqualTo(serializable);
        Statistics.collect(serializable);
        Statistics.coverage(seen ->
                List.of(true, false).forEach(verdict -> seen.check(verdict).count(n -> n > 25)));
    }

    /** With an idle request across the whole run, the orders are really compared, and must still contain this one. */
    @Property(tries = 100, seed = "1")
    void neverFailsRequestsThatDidNotOverlap(
            @ForAll @Size(min = 1, max = 4) List<@Size(max = 4) List<Op>> requests,
            @ForAll boolean idleRequest,
            @ForAll long seed) {
        Trace trace = simulator.run(
                world -> {
                    wire(world, requests);
                    if (idleRequest) {
                        world.request("idle", () -> world.clock().sleep(Duration.ofMinutes(1)));
                    }
                },
                Rules.DEFAULT,
                oneAfterAnother(new Random(seed)));
        assertThat(trace.violation()).isNull();
    }

    private static Scheduler oneAfterAnother(Random random) {
        Choice[] current = {null};
        return enabled -> {
            if (!enabled.contains(current[0])) {
                current[0] = enabled.stream()
                        .filter(choice -> choice.actor().equals("idle"))
                        .findFirst()
                        .orElse(enabled.get(random.nextInt(enabled.size())));
            }
            return current[0];
        };
    }

    private void wire(World world, List<List<Op>> requests) {
        Database database = world.node("server").database(SCHEMA);
        Keys keys = world.keys("keys");
        Map<Integer, String> answers = new HashMap<>();
        for (int i = 0; i < requests.size(); i++) {
            int who = i;
            world.request("r" + who, () -> {
                try {
                    long result = perform(requests.get(who), who, world, new JdbcTemplate(database), keys);
                    answers.put(who, "" + result);
                    return new Register(result);
                } catch (ArithmeticException odd) {
                    answers.put(who, FAILS);
                    throw odd;
                }
            });
        }
        world.serializable();
        // The one-at-a-time runs check no invariant but their own, so this sees the judged run alone.
        world.eventually("the end is kept", () -> {
            end = new End(
                    Long.parseLong(database.column("SELECT n FROM x").get(0)),
                    keys.count("y"),
                    database.column(
                            "SELECT who || ' ' || ifnull(n, '-') FROM log LEFT JOIN detail ON log = id ORDER BY 1"),
                    answers);
        });
    }

    record Register(long value) {}

    private static long perform(List<Op> ops, int who, World world, JdbcTemplate sql, Keys keys) {
        long register = 0;
        try (KeyValue connection = keys.connect()) {
            for (Op op : ops) {
                switch (op) {
                    case READ_X -> register = sql.queryForObject("SELECT n FROM x", Long.class);
                    case READ_Y -> register = connection.count("y");
                    case WRITE_X -> sql.update("UPDATE x SET n = ?", register + who + 1);
                    case WRITE_Y -> connection.send(new Command.Put("y", "" + (register + who + 1)));
                    case ADD_X -> sql.update("UPDATE x SET n = n + 1");
                    case LOG -> {
                        Long id = sql.queryForObject(
                                "INSERT INTO log (who, uuid, at) VALUES (?, ?, ?) RETURNING id",
                                Long.class,
                                who,
                                world.uuid().toString(),
                                world.wallClock().millis());
                        sql.update("INSERT INTO detail VALUES (?, ?)", id, register);
                    }
                    case FAIL_IF_ODD -> {
                        if (register % 2 == 1) {
                            throw new ArithmeticException();
                        }
                    }
                }
            }
        }
        return register;
    }

    private boolean someOrderGives(List<List<Op>> requests, List<Integer> order, List<Integer> left) {
        if (left.stream().allMatch(who -> end.answers.getOrDefault(who, FAILS).equals(FAILS))
                && interpret(requests, order)) {
            return true;
        }
        return left.stream().anyMatch(next -> {
            List<Integer> longer = new ArrayList<>(order);
            longer.add(next);
            return someOrderGives(
                    requests,
                    longer,
                    left.stream().filter(who -> !who.equals(next)).toList());
        });
    }

    private boolean interpret(List<List<Op>> requests, List<Integer> order) {
        long x = 0;
        long y = 0;
        List<String> log = new ArrayList<>();
        for (int who : order) {
            long register = 0;
            boolean failed = false;
            for (int i = 0; i < requests.get(who).size() && !failed; i++) {
                switch (requests.get(who).get(i)) {
                    case READ_X -> register = x;
                    case READ_Y -> register = y;
                    case WRITE_X -> x = register + who + 1;
                    case WRITE_Y -> y = register + who + 1;
                    case ADD_X -> x++;
                    case LOG -> log.add(who + " " + register);
                    case FAIL_IF_ODD -> failed = register % 2 == 1;
                }
            }
            String answer = failed ? FAILS : "" + register;
            if (!end.answers.getOrDefault(who, answer).equals(answer)) {
                return false;
            }
        }
        return x == end.x && y == end.y && log.stream().sorted().toList().equals(end.log);
    }
}
