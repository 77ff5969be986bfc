package dev.txprops.exercise.internal.answer;

import dev.txprops.io.internal.Input;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles one file at a time in memory, against this program's own class path. It keeps the jars open in between. */
public final class AnswerCompiler implements AutoCloseable {
    /** {@code errors} is empty if the file compiled. */
    public record Compilation(AnswerClasses classes, Optional<String> errors) {}

    private static final List<String> OPTIONS =
            List.of("-proc:none", "-g", "-nowarn", "-Xmaxerrs", "5", "-cp", System.getProperty("java.class.path"));

    private final JavaCompiler javac = javac();
    private final JavaFileManager libraries = javac.getStandardFileManager(null, null, null);

    /** Refuses a Java that has none. */
    public static JavaCompiler javac() {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        Input.require(javac != null, "exercises need a JDK, and this Java has no compiler");
        return javac;
    }

    /** {@code fileName} is only for the compiler's messages. */
    public Compilation compile(String fileName, String source) {
        Map<String, ByteArrayOutputStream> written = new HashMap<>();
        StringWriter messages = new StringWriter();
        boolean succeeded = javac.getTask(messages, into(written), null, OPTIONS, null, List.of(file(fileName, source)))
                .call();
        Map<String, byte[]> classes = new HashMap<>();
        written.forEach((name, bytes) -> classes.put(name, bytes.toByteArray()));
        return new Compilation(
                new AnswerClasses(classes), succeeded ? Optional.empty() : Optional.of(messages.toString()));
    }

    private static JavaFileObject file(String fileName, String source) {
        return new SimpleJavaFileObject(
                URI.create("memory:///" + fileName.replaceFirst(".*[/\\\\]", "")), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }

            @Override
            public String getName() {
                return fileName;
            }
        };
    }

    private JavaFileManager into(Map<String, ByteArrayOutputStream> written) {
        return new ForwardingJavaFileManager<>(libraries) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return written.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    @Override
    public void close() {
        try {
            libraries.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
