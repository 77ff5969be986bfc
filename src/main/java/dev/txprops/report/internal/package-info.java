/** Counterexamples as files, text and pages, made from plain data. */
@NullMarked
package dev.txprops.report.internal;

import org.jspecify.annotations.NullMarked;
