/** What a protocol needs beyond the JDK. The simulator and the real adapters both implement it. */
@NullMarked
package dev.txprops.port;

import org.jspecify.annotations.NullMarked;
