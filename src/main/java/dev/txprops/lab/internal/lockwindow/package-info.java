/** The lock-window lab: two-phase commit between real processes. */
@NullMarked
package dev.txprops.lab.internal.lockwindow;

import org.jspecify.annotations.NullMarked;
