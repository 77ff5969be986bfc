package dev.txprops.cli;

import dev.txprops.lab.internal.saga.SagaStyles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "saga-styles",
        description = "Run one saga by orchestration and by choreography, and compare their wiring.",
        footer = "%nExample:%n  txprops lab saga-styles --json")
final class LabSagaStylesCommand implements Callable<Integer> {
    @Mixin
    final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        List<SagaStyles.Row> rows = SagaStyles.run();
        output.text(SagaStyles.text(rows));
        output.json(Map.of("rows", rows));
        return Main.AS_EXPECTED;
    }
}
