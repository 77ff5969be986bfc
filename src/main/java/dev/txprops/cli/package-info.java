/** The commands. They parse options and print; the work is done elsewhere. */
@NullMarked
package dev.txprops.cli;

import org.jspecify.annotations.NullMarked;
