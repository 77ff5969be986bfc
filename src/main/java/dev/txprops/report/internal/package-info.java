/** Counterexamples as text and pages, made from what a check found. */
@NullMarked
package dev.txprops.report.internal;

import org.jspecify.annotations.NullMarked;
