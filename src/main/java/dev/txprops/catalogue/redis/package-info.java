/** The limit on loans again, written against plain Jedis and checked on a real Redis. */
@NullMarked
package dev.txprops.catalogue.redis;

import org.jspecify.annotations.NullMarked;
