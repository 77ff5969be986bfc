package dev.txprops.lab.internal.isolation;

import java.util.List;
import java.util.function.Predicate;

/**
 * Two transactions, and how to tell from what they saw that an anomaly happened. Nothing here says in which order their
 * statements run. The codes are Adya's and Berenson's, and the selection is that of Kleppmann's Hermitage.
 *
 * @param first the statements of T1. A question mark is the number that it read last; it commits unless it says ROLLBACK.
 */
public record Anomaly(String code, String name, List<String> first, List<String> second, Predicate<Seen> shows) {
    static final String SCHEMA = """
            CREATE TABLE account (id INT PRIMARY KEY, balance INT);
            INSERT INTO account VALUES (1, 10), (2, 20);""";

    private static final String TOTAL = "SELECT sum(balance) FROM account WHERE id IN (1, 2)";
    private static final String COUNT_RICH = "SELECT count(*) FROM account WHERE balance >= 30";
    private static final String ADD_ONE = "UPDATE account SET balance = ? + 1 WHERE id = 1";

    /** The numbers that each transaction read, whether both committed, and the balances in the end. */
    record Seen(List<Integer> byFirst, List<Integer> bySecond, boolean bothCommitted, List<Integer> balances) {
        boolean firstRead(Integer... numbers) {
            return byFirst.equals(List.of(numbers));
        }

        boolean secondRead(Integer... numbers) {
            return bySecond.equals(List.of(numbers));
        }

        boolean endsWith(Integer... numbers) {
            return balances.equals(List.of(numbers));
        }

        @Override
        public String toString() {
            return (byFirst.isEmpty() ? "" : "T1 read " + byFirst + ", ")
                    + (bySecond.isEmpty() ? "" : "T2 read " + bySecond + ", ")
                    + (bothCommitted ? "both committed, " : "") + "and the balances are " + balances;
        }
    }

    public static final List<Anomaly> ALL = List.of(
            new Anomaly(
                    "G0",
                    "dirty write",
                    List.of(write(1, 11), write(2, 21)),
                    List.of(write(1, 12), write(2, 22)),
                    seen -> seen.endsWith(11, 22) || seen.endsWith(12, 21)),
            new Anomaly(
                    "G1a",
                    "aborted read",
                    List.of(write(1, 99), "ROLLBACK"),
                    List.of(read(1)),
                    seen -> seen.secondRead(99)),
            new Anomaly(
                    "G1b",
                    "intermediate read",
                    List.of(write(1, 99), write(1, 11)),
                    List.of(read(1)),
                    seen -> seen.secondRead(99)),
            new Anomaly(
                    "G1c",
                    "circular information flow",
                    List.of(write(1, 11), read(2)),
                    List.of(write(2, 22), read(1)),
                    seen -> seen.firstRead(22) && seen.secondRead(11)),
            new Anomaly(
                    "OTV",
                    "observed transaction vanishes",
                    List.of(write(1, 11), write(2, 21)),
                    List.of(read(1), read(2)),
                    seen -> seen.secondRead(11, 20)),
            new Anomaly(
                    "PMP", "phantom", List.of(COUNT_RICH, COUNT_RICH), List.of(open(3)), seen -> seen.firstRead(0, 1)),
            new Anomaly(
                    "P4",
                    "lost update",
                    List.of(read(1), ADD_ONE),
                    List.of(read(1), ADD_ONE),
                    seen -> seen.bothCommitted && seen.endsWith(11, 20)),
            new Anomaly(
                    "G-single",
                    "read skew",
                    List.of(read(1), read(2)),
                    List.of(write(1, 15), write(2, 15)),
                    seen -> seen.firstRead(10, 15)),
            new Anomaly(
                    "G2-item",
                    "write skew",
                    List.of(TOTAL, write(1, -20)),
                    List.of(TOTAL, write(2, -10)),
                    seen -> seen.bothCommitted && seen.firstRead(30) && seen.secondRead(30)),
            new Anomaly(
                    "G2",
                    "write skew on a predicate",
                    List.of(COUNT_RICH, open(3)),
                    List.of(COUNT_RICH, open(4)),
                    seen -> seen.bothCommitted && seen.firstRead(0) && seen.secondRead(0)));

    private static String read(int id) {
        return "SELECT balance FROM account WHERE id = " + id;
    }

    private static String write(int id, int balance) {
        return "UPDATE account SET balance = " + balance + " WHERE id = " + id;
    }

    private static String open(int id) {
        return "INSERT INTO account VALUES (" + id + ", 30)";
    }
}
