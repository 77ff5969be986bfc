package dev.txprops.registry.internal;

import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.providers.ArbitraryProvider;
import net.jqwik.api.providers.TypeUsage;

/** Lets jqwik fill a parameter that has {@link RunOf}. */
public final class RunOfProvider implements ArbitraryProvider {
    @Override
    public boolean canProvideFor(TypeUsage type) {
        return type.isOfType(Run.class) && type.isAnnotated(RunOf.class);
    }

    @Override
    public Set<Arbitrary<?>> provideFor(TypeUsage type, SubtypeProvider subtypes) {
        return Set.of(Registry.load(null)
                .scenario(type.findAnnotation(RunOf.class).orElseThrow().value())
                .runs());
    }
}
