package dev.txprops.exercise.internal.answer;

import dev.txprops.io.internal.Input;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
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
import org.jspecify.annotations.Nullable;

/** One source file, compiled in memory against this program's own class path, and the loader of its classes. */
public final class Compilation extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> classes = new HashMap<>();
    private final StringWriter messages = new StringWriter();
    private final boolean succeeded;

    /** {@code fileName} is only for the compiler's messages. */
    public Compilation(String fileName, String source) {
        super(Compilation.class.getClassLoader());
        setDefaultAssertionStatus(true);
        JavaCompiler compiler = compiler();
        List<String> options =
                List.of("-proc:none", "-g", "-nowarn", "-Xmaxerrs", "5", "-cp", System.getProperty("java.class.path"));
        try (JavaFileManager files = intoMemory(compiler.getStandardFileManager(null, null, null))) {
            succeeded = compiler.getTask(messages, files, null, options, null, List.of(file(fileName, source)))
                    .call();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Refuses a Java that has none. */
    public static JavaCompiler compiler() {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        Input.require(compiler != null, "exercises need a JDK, and this Java has no compiler");
        return compiler;
    }

    public Optional<String> errors() {
        return succeeded ? Optional.empty() : Optional.of(messages.toString());
    }

    public Optional<Class<?>> type(String name) {
        return Optional.ofNullable(classes.get(name)).map(bytes -> define(name, bytes));
    }

    /** Its own classes come first: an IDE may have left older ones of the same name on the class path. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        ByteArrayOutputStream bytes = classes.get(name);
        return bytes == null ? super.loadClass(name, resolve) : define(name, bytes);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        ByteArrayOutputStream bytes = classes.get(name.replaceFirst("\\.class$", ""));
        return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes.toByteArray());
    }

    private synchronized Class<?> define(String name, ByteArrayOutputStream bytes) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes.toByteArray(), 0, bytes.size());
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

    private JavaFileManager intoMemory(JavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(name, unused -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
