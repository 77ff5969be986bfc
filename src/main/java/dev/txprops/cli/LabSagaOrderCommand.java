package dev.txprops.cli;

import dev.txprops.lab.internal.saga.SagaOrder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "saga-order",
        description = "Fail each step of a saga in turn, on SQLite files, and count what cannot be taken back.",
        footer = "%nExample:%n  txprops lab saga-order --order notify,reserve,charge,count")
final class LabSagaOrderCommand implements Callable<Integer> {
    @Option(
            names = "--order",
            paramLabel = "STEPS",
            description = "reserve, charge, count and notify, in any order, between commas"
                    + " (default: notify second, then notify last).")
    @Nullable
    String order;

    @Mixin
    final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        List<SagaOrder.Row> rows = SagaOrder.run(order == null ? SagaOrder.STANDARD : List.of(SagaOrder.parse(order)));
        output.text(SagaOrder.text(rows));
        output.json(Map.of("rows", rows));
        return Main.AS_EXPECTED;
    }
}
