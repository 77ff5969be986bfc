package dev.txprops.io.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;

/** The one JSON dialect: ASCII, indented, the same bytes on every system. It never takes a class name from the data. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .build();

    private Json() {}

    public static String write(Object document) {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("");
        try {
            return MAPPER.writer(new DefaultPrettyPrinter(separators)
                            .withObjectIndenter(indenter)
                            .withArrayIndenter(indenter))
                    .writeValueAsString(document);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Why a document was refused, on one line and without Jackson's advice to programmers. */
    public static String reason(JsonProcessingException failure) {
        Throwable cause = failure.getCause();
        String message =
                cause != null && cause.getMessage() != null ? cause.getMessage() : failure.getOriginalMessage();
        int line = failure.getLocation() == null ? 0 : failure.getLocation().getLineNr();
        return message.replaceFirst(
                                "(?s)( \\((index|class|for|start|but|set|bound) |: (was expecting|expected|enable|maybe)|\n).*",
                                "")
                        .replaceFirst(" \\((code|of type) [^)]*\\)", "")
                + (line > 0 ? " (line " + line + ")" : "");
    }
}
