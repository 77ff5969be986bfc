package dev.txprops.io.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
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
        try {
            return MAPPER.writer(new Layout()).writeValueAsString(document);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Jackson has settings for this only since 2.17, and Spring Boot 3.2 brings 2.15. */
    @SuppressWarnings("serial")
    private static final class Layout extends DefaultPrettyPrinter {
        Layout() {
            indentObjectsWith(new DefaultIndenter("  ", "\n"));
            indentArraysWith(new DefaultIndenter("  ", "\n"));
        }

        @Override
        public DefaultPrettyPrinter createInstance() {
            return new Layout();
        }

        @Override
        public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
            out.writeRaw(": ");
        }

        @Override
        public void writeEndArray(JsonGenerator out, int values) throws IOException {
            if (values > 0) {
                super.writeEndArray(out, values);
            } else {
                _nesting--;
                out.writeRaw(']');
            }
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
