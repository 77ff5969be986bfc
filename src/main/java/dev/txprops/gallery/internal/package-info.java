/** The gallery that is committed in reports/: a page for each broken scenario, an index and a README. */
@NullMarked
package dev.txprops.gallery.internal;

import org.jspecify.annotations.NullMarked;
