package dev.txprops.jqwik.internal;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.jsontype.TypeResolverBuilder;
import com.fasterxml.jackson.databind.jsontype.impl.StdTypeResolverBuilder;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.txprops.io.internal.Json;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a workload is written in a file, so that it comes back exactly as it was. */
final class WorkloadJson {
    static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .registerModule(plainValues())
            .registerModule(kotlinClasses())
            .setAnnotationIntrospector(new SealedTypes())
            // A record's isEmpty() or getTotal() is no part of its value.
            .setVisibility(PropertyAccessor.GETTER, Visibility.NONE)
            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);

    private WorkloadJson() {}

    @SuppressWarnings("serial")
    private static SimpleModule kotlinClasses() {
        return new SimpleModule("kotlin") {
            @Override
            public void setupModule(SetupContext context) {
                context.addValueInstantiators(new KotlinClasses());
            }
        };
    }

    private static SimpleModule plainValues() {
        SimpleModule module = new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class);
        // As a JSON number, 1.50 would come back as 1.5.
        asText(module, BigDecimal.class, BigDecimal::new);
        asText(module, Duration.class, Duration::parse);
        asText(module, Instant.class, Instant::parse);
        asText(module, LocalDate.class, LocalDate::parse);
        asText(module, LocalTime.class, LocalTime::parse);
        asText(module, LocalDateTime.class, LocalDateTime::parse);
        return module;
    }

    @SuppressWarnings("serial")
    private static <T> void asText(SimpleModule module, Class<T> type, Function<String, T> parse) {
        module.addSerializer(type, ToStringSerializer.instance)
                .addDeserializer(type, new FromStringDeserializer<T>(type) {
                    @Override
                    protected T _deserialize(String text, DeserializationContext context) {
                        try {
                            return parse.apply(text);
                        } catch (DateTimeException unreadable) {
                            throw new IllegalArgumentException(unreadable.getMessage(), unreadable);
                        }
                    }
                });
    }

    /** A file says which record of a sealed interface it holds, and can name no class that the interface does not permit. */
    @SuppressWarnings("serial")
    private static final class SealedTypes extends JacksonAnnotationIntrospector {
        @Override
        public @Nullable TypeResolverBuilder<?> findTypeResolver(
                MapperConfig<?> config, AnnotatedClass type, JavaType base) {
            return isChoice(type)
                    ? new StdTypeResolverBuilder()
                            .init(JsonTypeInfo.Id.NAME, null)
                            .inclusion(JsonTypeInfo.As.WRAPPER_OBJECT)
                    : null;
        }

        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
            return isChoice(annotated)
                    ? Stream.of(annotated.getRawType().getPermittedSubclasses())
                            .map(type -> new NamedType(type, type.getSimpleName()))
                            .toList()
                    : null;
        }

        private static boolean isChoice(Annotated annotated) {
            return annotated instanceof AnnotatedClass
                    && Modifier.isAbstract(annotated.getRawType().getModifiers())
                    && !annotated.getRawType().isEnum()
                    && annotated.getRawType().isSealed();
        }
    }
}
