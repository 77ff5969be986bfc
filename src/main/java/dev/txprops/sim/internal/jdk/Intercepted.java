package dev.txprops.sim.internal.jdk;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the JDK is asked to do, and the methods that do it: a class, a space, and a pattern for name and descriptor. */
enum Intercepted {
    // These three are native, so their callers are rewritten in their place.
    MILLIS,
    NANOS,
    SLEEP,
    INSTANT("java/time/Clock currentInstant.*"),
    RANDOM_UUID("java/util/UUID randomUUID.*"),
    RANDOM_BITS("java/util/Random next\\(I.*"),
    RANDOM_SEED("java/util/concurrent/ThreadLocalRandom nextSeed.*"),
    RANDOM_BYTES("java/security/SecureRandom nextBytes\\(\\[B\\)V"),
    SEEDED("java/util/Random <init>\\(J.*", "java/util/SplittableRandom <init>\\(J.*"),
    UNSEEDED("java/util/Random <init>\\(\\)V"),
    SPLITTABLE_SEED("java/util/SplittableRandom nextSeed.*"),
    DEFAULT_EXECUTOR("java/util/concurrent/CompletableFuture (defaultExecutor|screenExecutor).*"),
    SUPPLY_ASYNC("java/util/concurrent/CompletableFuture supplyAsync\\([^;]*;\\).*"),
    RUN_ASYNC("java/util/concurrent/CompletableFuture runAsync\\([^;]*;\\).*"),
    OR_TIMEOUT("java/util/concurrent/CompletableFuture orTimeout.*"),
    DELAYED_EXECUTOR("java/util/concurrent/CompletableFuture delayedExecutor\\(J[^;]*;\\).*"),
    AWAIT_FUTURE("java/util/concurrent/CompletableFuture (get|join)\\(.*", "java/util/concurrent/FutureTask get\\(.*"),
    AWAIT_LATCH("java/util/concurrent/CountDownLatch await.*"),
    AWAIT_PERMITS("java/util/concurrent/Semaphore (acquire.*|tryAcquire\\(J.*)"),
    RELEASE(
            "java/util/concurrent/CompletableFuture postComplete.*",
            "java/util/concurrent/FutureTask finishCompletion.*",
            "java/util/concurrent/CountDownLatch countDown.*",
            "java/util/concurrent/Semaphore (release|tryAcquire\\(I?\\)).*"),
    LOCK(locks("(lock|lockInterruptibly)\\(.*|tryLock\\(J.*")),
    TRY_LOCK(locks("tryLock\\(\\)Z")),
    UNLOCK(locks("unlock.*")),
    FOREIGN_THREAD(
            "java/lang/Thread start\\(\\)V", "java/lang/VirtualThread start\\(\\)V", "java/util/Timer sched\\(.*"),
    FOREIGN_POOL(
            "java/util/concurrent/ThreadPoolExecutor execute.*",
            "java/util/concurrent/ScheduledThreadPoolExecutor delayedExecute.*",
            "java/util/concurrent/ThreadPerTaskExecutor start\\(.*",
            "java/util/concurrent/ForkJoinPool (execute|submit|invoke|invokeAll|invokeAny|schedule)\\(.*",
            "java/util/concurrent/ForkJoinTask fork.*",
            "java/util/concurrent/CompletableFuture (completeOnTimeout.*|delayedExecutor\\(J[^;]*;[^;]*;\\).*)"),
    FOREIGN_WAIT("java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject await.*");

    static final List<Intercepted> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> methods;

    Intercepted(String... methods) {
        this.methods = List.of(methods);
    }

    private static String[] locks(String pattern) {
        return Stream.of("ReentrantLock", "ReentrantReadWriteLock$ReadLock", "ReentrantReadWriteLock$WriteLock")
                .map(type -> "java/util/concurrent/locks/" + type + " " + pattern)
                .toArray(String[]::new);
    }

    /** The classes that have such methods, by their internal names. */
    static Set<String> owners() {
        return ALL.stream()
                .flatMap(kind -> kind.methods.stream())
                .map(method -> method.substring(0, method.indexOf(' ')))
                .collect(Collectors.toSet());
    }

    static Optional<Intercepted> of(String owner, String nameAndDescriptor) {
        return ALL.stream()
                .filter(kind -> kind.methods.stream()
                        .anyMatch(method -> method.startsWith(owner + " ")
                                && nameAndDescriptor.matches(method.substring(owner.length() + 1))))
                .findFirst();
    }
}
