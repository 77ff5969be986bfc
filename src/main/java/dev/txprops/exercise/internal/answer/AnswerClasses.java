package dev.txprops.exercise.internal.answer;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The classes of one answer, and their loader. Java's {@code assert} is on in them. */
public final class AnswerClasses extends ClassLoader {
    private final Map<String, byte[]> classes;

    AnswerClasses(Map<String, byte[]> classes) {
        super(AnswerClasses.class.getClassLoader());
        this.classes = classes;
        setDefaultAssertionStatus(true);
    }

    /** Reads what {@link #save} wrote, in another JVM. */
    public static AnswerClasses load(Path file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)));
        Map<String, byte[]> classes = new HashMap<>();
        while (in.available() > 0) {
            classes.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
        return new AnswerClasses(classes);
    }

    public void save(Path file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, byte[]> each : classes.entrySet()) {
                out.writeUTF(each.getKey());
                out.writeInt(each.getValue().length);
                out.write(each.getValue());
            }
        }
    }

    /** Loading runs none of the answer's code. */
    public Optional<Class<?>> type(String name) {
        return Optional.ofNullable(classes.get(name)).map(bytes -> define(name, bytes));
    }

    /** Its own classes come first: an IDE may have left older ones of the same name on the class path. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        return bytes == null ? super.loadClass(name, resolve) : define(name, bytes);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        byte[] bytes = classes.get(name.replaceFirst("\\.class$", ""));
        return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
    }

    private synchronized Class<?> define(String name, byte[] bytes) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
}
