/** What the files in {@code src/test/exercises} implement. */
@NullMarked
package dev.txprops.exercise;

import org.jspecify.annotations.NullMarked;
