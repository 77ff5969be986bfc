/** Text, JSON and files, as every tool reads and writes them. */
@NullMarked
package dev.txprops.io.internal;

import org.jspecify.annotations.NullMarked;
