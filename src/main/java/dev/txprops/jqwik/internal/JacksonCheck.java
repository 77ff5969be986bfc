package dev.txprops.jqwik.internal;

import dev.txprops.io.internal.Json;
import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The user's build picks the versions of Jackson's three jars, and a wrong one would show as an error deep in a search. */
final class JacksonCheck {
    private record Sample(List<String> values) {}

    private JacksonCheck() {}

    static void require() {
        try {
            WorkloadJson.MAPPER.readValue(Json.write(new Sample(List.of())), Sample.class);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        } catch (LinkageError mismatch) {
            throw new Inconclusive("txprops needs jackson-databind 2.15 or later, with a jackson-core and a"
                    + " jackson-annotations at least as new: import com.fasterxml.jackson:jackson-bom:2.21.9 first in your build ("
                    + mismatch + ")");
        }
    }
}
