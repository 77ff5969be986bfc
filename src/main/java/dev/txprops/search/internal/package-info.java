/** Many runs: random search, exhaustive search and shrinking. */
@NullMarked
package dev.txprops.search.internal;

import org.jspecify.annotations.NullMarked;
