/** The lab that searches for the anomalies that each isolation level of PostgreSQL allows. Not API. */
@NullMarked
package dev.txprops.lab.internal.isolation;

import org.jspecify.annotations.NullMarked;
