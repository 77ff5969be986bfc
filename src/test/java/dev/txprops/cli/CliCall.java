package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.txprops.io.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One call of {@code txprops}, in this process. */
record CliCall(int exitCode, String out, String err) {
    static CliCall lab(String arguments) {
        return with(("lab " + arguments).split(" ", -1));
    }

    static CliCall with(String... arguments) {
        return to(Main.commandLine(), arguments);
    }

    static CliCall to(CommandLine main, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode =
                main.setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(arguments);
        return new CliCall(exitCode, out.toString(), err.toString());
    }

    JsonNode json() throws IOException {
        assertThat(exitCode).as(err).isZero();
        return Json.MAPPER.readTree(out);
    }

    /** The named fields of each JSON row, between commas. */
    List<String> rows(String fields) throws IOException {
        return json().required("rows")
                .valueStream()
                .map(row -> Stream.of(fields.split(","))
                        .map(field -> row.required(field).asText())
                        .collect(Collectors.joining(",")))
                .toList();
    }

    void assertRefused(int expectedCode, String cause) {
        assertThat(exitCode).as(err).isEqualTo(expectedCode);
        assertThat(out).isEmpty();
        assertThat(err.lines()).singleElement().asString().contains(cause);
    }
}
