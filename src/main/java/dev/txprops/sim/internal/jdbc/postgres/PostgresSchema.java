package dev.txprops.sim.internal.jdbc.postgres;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.Migration;
import dev.txprops.sim.internal.jdbc.Backend;
import dev.txprops.sim.internal.support.Frames;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The recipe for a PostgreSQL database. Equal ones share one template in this JVM, whichever worker asks first. */
public final class PostgresSchema implements Backend.Recipe {
    /** A scenario that builds its schema from the workload would otherwise fill the disk. */
    private static final int MOST_TEMPLATES = 32;

    /** The least recently used comes first. */
    private static final Map<PostgresSchema, PostgresTemplate> TEMPLATES = new LinkedHashMap<>(16, 0.75f, true);

    private final Migration migration;
    private final List<Object> key;

    private PostgresSchema(Migration migration, Object identity) {
        this.migration = migration;
        this.key = List.of(PostgresServer.setting(), identity);
    }

    public static PostgresSchema of(Migration migration) {
        return new PostgresSchema(migration, identity(migration));
    }

    public static PostgresSchema of(String script) {
        Migration migration = database -> {
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute(script.replaceFirst("^\uFEFF", ""));
            } catch (SQLException failure) {
                throw new Inconclusive(
                        "PostgreSQL cannot run this schema: " + failure.getMessage() + "\n" + script.strip());
            }
        };
        return new PostgresSchema(migration, script);
    }

    /** The wiring makes a new object of a capturing lambda in each run, so it is known by what it captured. */
    private static Object identity(Object code) {
        if (code instanceof PostgresTemplate) {
            return code;
        }
        List<@Nullable Object> parts = new ArrayList<>(List.of(code.getClass()));
        try {
            for (Class<?> type = code.getClass(); type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        if (!Modifier.isFinal(field.getModifiers())) {
                            return code;
                        }
                        field.setAccessible(true);
                        parts.add(comparable(field.get(code)));
                    }
                }
            }
            return parts;
        } catch (IllegalAccessException | InaccessibleObjectException closedModule) {
            return code;
        }
    }

    private static @Nullable Object comparable(@Nullable Object value) {
        if (value instanceof Object[] array) {
            return Arrays.stream(array).map(PostgresSchema::comparable).toList();
        }
        return value != null && value.getClass().isSynthetic() ? identity(value) : value;
    }

    @Override
    public Backend create() {
        if (migration instanceof PostgresTemplate template) {
            return template.lend();
        }
        synchronized (TEMPLATES) {
            PostgresTemplate template = TEMPLATES.get(this);
            if (template == null) {
                template = migrate();
                TEMPLATES.put(this, template);
            }
            if (TEMPLATES.size() > MOST_TEMPLATES) {
                Iterator<PostgresTemplate> oldest = TEMPLATES.values().iterator();
                oldest.next().close();
                oldest.remove();
            }
            return template.lend();
        }
    }

    private PostgresTemplate migrate() {
        PostgresTemplate template = PostgresTemplate.open();
        try {
            migration.run(template.dataSource());
            return template;
        } catch (Exception failure) {
            template.close();
            throw failure instanceof Inconclusive explained
                    ? explained
                    : new Inconclusive("the migration failed: " + String.join("\n", Frames.describe(failure)));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PostgresSchema schema && key.equals(schema.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
