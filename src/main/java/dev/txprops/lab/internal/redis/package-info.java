/** The key-value port on a real Redis, and counterexamples played there. */
@NullMarked
package dev.txprops.lab.internal.redis;

import org.jspecify.annotations.NullMarked;
