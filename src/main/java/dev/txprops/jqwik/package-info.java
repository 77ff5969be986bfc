/** Where a test starts: describe a {@link Scenario}, then check it from a jqwik property or a plain test. */
@NullMarked
package dev.txprops.jqwik;

import org.jspecify.annotations.NullMarked;
