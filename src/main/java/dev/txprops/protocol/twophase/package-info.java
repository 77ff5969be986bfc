/** Two-phase commit: a {@link Coordinator} that logs its decision, and participants whose votes survive a crash. */
@NullMarked
package dev.txprops.protocol.twophase;

import org.jspecify.annotations.NullMarked;
