package dev.txprops.exercise.internal.rubric;

import dev.txprops.sim.Block;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.World;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** A world in which invariants can be stated, and nothing can be built. */
@FunctionalInterface
interface Onlooker {
    /** Hears of one {@code always} or {@code eventually}. */
    void claim(boolean always, String name, Block check);

    default World world() {
        InvocationHandler handler = (world, method, arguments) -> {
            if (method.isDefault()) {
                return InvocationHandler.invokeDefault(world, method, arguments);
            }
            switch (method.getName()) {
                case "always", "eventually" ->
                    claim(method.getName().equals("always"), (String) arguments[0], (Block) arguments[1]);
                case "sometimes" -> {} // It rejects no run, so it has no bearing on the grade.
                default ->
                    throw new Inconclusive("a property only watches: it may call always and eventually, but not World."
                            + method.getName());
            }
            return null;
        };
        return (World) Proxy.newProxyInstance(World.class.getClassLoader(), new Class<?>[] {World.class}, handler);
    }
}
