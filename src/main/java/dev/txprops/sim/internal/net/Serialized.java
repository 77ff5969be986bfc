package dev.txprops.sim.internal.net;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies an object's shell by serialization. The bytes that it reads are those that it has just written. */
final class Serialized {
    /** Stands in the stream for a part that is copied by other means. */
    private record Gap(int index) implements Serializable {}

    private Serialized() {}

    /** Leaves each part that is {@code foreign} to {@code copier}. */
    static Object copy(Object value, Function<Object, @Nullable Object> copier, Predicate<Object> foreign)
            throws IOException, ClassNotFoundException {
        List<@Nullable Object> parts = new ArrayList<>();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object part) {
                if (part.getClass() == value.getClass() || part.getClass().isArray() || !foreign.test(part)) {
                    return part;
                }
                parts.add(copier.apply(part));
                return new Gap(parts.size() - 1);
            }
        }) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            {
                enableResolveObject(true);
            }

            @Override
            protected @Nullable Object resolveObject(Object part) {
                return part instanceof Gap gap ? parts.get(gap.index) : part;
            }
        }.readObject();
    }
}
