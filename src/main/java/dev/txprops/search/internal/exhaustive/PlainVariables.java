package dev.txprops.search.internal.exhaustive;

import dev.txprops.port.KeyValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches the user's own objects during one run. Nodes may share any object that their code has captured, and no
 * footprint tells who reads it. But a change can be seen, by comparing what each object holds after every step.
 */
final class PlainVariables {
    /** With more references than this, looking would cost more than it saves. */
    static final int MOST = 5_000;

    private static final class Watch {
        final Object object;
        final Contents contents;
        List<?> held;

        Watch(Object object, Contents contents, List<?> held) {
            this.object = object;
            this.contents = contents;
            this.held = held;
        }
    }

    /** Every object met so far. One that is out of reach now may still be on two actors' stacks. */
    final Set<Object> met = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Names the first object that changed. */
    @Nullable
    String changed;

    /** Why any step may have changed something unseen. */
    @Nullable
    String blind;

    /** Whether a key-value connection, with its watches, or a thread-local may outlive the call or round that uses it. */
    boolean keepsASession;

    private final Set<Object> older;
    private final List<Watch> watches = new ArrayList<>();
    private int references;

    /** {@code older} has the objects that an earlier run met, and so all that outlive a run. */
    PlainVariables(Set<Object> older) {
        this.older = older;
    }

    void watch(@Nullable Object root) {
        follow(Collections.singletonList(root), false);
    }

    /** What outlives a run, and only invariants can reach, is a record of the search and no part of any state. */
    void watchInvariant(Object check) {
        follow(List.of(check), true);
    }

    /** The first reason stands. */
    void loseSight(String reason) {
        blind = blind == null ? reason : blind;
    }

    /** Whether anything may have changed since this was last asked. */
    boolean haveChanged() {
        boolean any = false;
        for (int i = 0; i < watches.size() && blind == null; i++) {
            Watch watch = watches.get(i);
            List<?> now = read(watch.object, watch.contents);
            if (!same(watch.held, now)) {
                any = true;
                changed = changed == null ? describe(watch.object) : changed;
                if (older.contains(watch.object)) {
                    // Other workers' runs change it too, so there is no telling which step did.
                    loseSight(describe(watch.object) + " changes and outlives a run");
                }
                references += now.size() - watch.held.size();
                watch.held = now;
                follow(now, false);
            }
        }
        return any || blind != null;
    }

    private void follow(List<?> roots, boolean fromAnInvariant) {
        Deque<List<?>> ahead = new ArrayDeque<>(List.of(roots));
        while (!ahead.isEmpty() && blind == null) {
            for (Object object : ahead.pop()) {
                if (object == null) {
                    continue;
                }
                keepsASession |= object instanceof KeyValue || object instanceof ThreadLocal;
                Contents contents = Contents.of(object.getClass());
                if (contents.kind() == Contents.Kind.INERT || (fromAnInvariant && older.contains(object))) {
                    continue;
                }
                ahead.push(meet(object, contents));
                if (!fromAnInvariant) {
                    ahead.push(meet(object.getClass(), Contents.ofStatics(object.getClass())));
                }
            }
            if (references > MOST) {
                loseSight("the actors can reach over " + MOST + " plain values");
            }
        }
    }

    /** Returns what a new object holds. A class stands for its static fields. */
    private List<?> meet(Object object, Contents contents) {
        if (contents.kind() == Contents.Kind.INERT || !met.add(object)) {
            return List.of();
        }
        List<?> held = read(object, contents);
        references += held.size();
        if (contents.kind() == Contents.Kind.VARIABLE) {
            watches.add(new Watch(object, contents, held));
        } else if (contents.kind() == Contents.Kind.HIDDEN) {
            loseSight("the search cannot see whether " + describe(object) + " changes");
        }
        return held;
    }

    private List<?> read(Object object, Contents contents) {
        try {
            return contents.reader().apply(object);
        } catch (ConcurrentModificationException stale) {
            loseSight("the search cannot read " + describe(object));
            return List.of();
        }
    }

    private static boolean same(List<?> before, List<?> now) {
        if (before.size() != now.size()) {
            return false;
        }
        for (int i = 0; i < now.size(); i++) {
            Object was = before.get(i);
            Object is = now.get(i);
            // Reading a primitive boxes it anew.
            if (was != is && !(was != null && isAValue(was) && was.equals(is))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isAValue(Object object) {
        return object.getClass().getPackageName().equals("java.lang");
    }

    private static String describe(Object object) {
        if (object instanceof Class<?> type) {
            return "a static field of " + type.getNestHost().getName();
        }
        return object instanceof java.sql.Wrapper
                ? "a JDBC object that is kept in a variable"
                : "an object of " + object.getClass().getTypeName();
    }
}
