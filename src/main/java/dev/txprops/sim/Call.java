package dev.txprops.sim;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that a node served to the end, whether or not the caller heard the reply.
 *
 * @param method the name of the method
 * @param arguments its arguments
 * @param result what it returned; null if it is void or threw
 * @param failure what it threw, or null
 */
public record Call(
        String method,
        List<@Nullable Object> arguments,
        @Nullable Object result,
        @Nullable Exception failure) {}
