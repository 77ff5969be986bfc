package dev.txprops.sim.internal.jdk;

import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/** Attaches to this JVM, once, and rewrites the classes that are loaded already and those that load later. */
final class Agent implements ClassFileTransformer {
    /** The JDK's classes that read the clock or sleep on their caller's behalf. */
    private static final Pattern JDK_CALLERS = Pattern.compile(
            "java/time/Clock.*|java/util/(Date|GregorianCalendar|concurrent/TimeUnit)|sun/util/locale/provider/CalendarProviderImpl");

    /** These keep the real clock. */
    private static final Pattern UNTOUCHED = Pattern.compile(
            "(java|jdk|sun|com/sun|dev/txprops/(sim|search|check)|org/(sqlite|postgresql|junit|apache/maven)|net/bytebuddy)/.*");

    private static boolean attached;

    private final Set<String> owners = Intercepted.owners();

    /** The JVM drops whatever a transformer throws. */
    private static volatile @Nullable String failure;

    private Agent() {}

    static synchronized void attach(Supplier<@Nullable Function<@Nullable Object[], @Nullable Object>> interceptors) {
        if (!attached) {
            attached = true;
            try {
                new Agent().install(interceptors);
            } catch (IOException
                    | ReflectiveOperationException
                    | UnmodifiableClassException
                    | RuntimeException
                    | LinkageError refused) {
                failure = "cannot attach to this JVM (" + refused
                        + "). Start it with -javaagent: and the path of byte-buddy-agent's jar";
            }
        }
        if (failure != null) {
            throw new Inconclusive("withJdkInterception " + failure);
        }
    }

    private void install(Supplier<?> interceptors)
            throws IOException, ReflectiveOperationException, UnmodifiableClassException {
        Instrumentation jvm = ByteBuddyAgent.install();
        // A package that every class may use, and that has no secrets to give away by being opened.
        jvm.redefineModule(
                Object.class.getModule(),
                Set.of(),
                Map.of(),
                Map.of(Function.class.getPackageName(), Set.of(Agent.class.getModule())),
                Set.of(),
                Map.of());
        byte[] hook = Objects.requireNonNull(bytesOf(Hook.class));
        // Whatever these two load must be there before every lock, and every new class, leads to them.
        var unused = interceptors.get();
        Rewriter.rewrite(Objects.requireNonNull(bytesOf(ReentrantLock.class)), redirectsCalls("java/"));
        mentionsANativeCall(hook);
        MethodHandles.privateLookupIn(Function.class, MethodHandles.lookup())
                .defineClass(Rewriter.hook(hook))
                .getField("interceptors")
                .set(null, interceptors);
        jvm.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : jvm.getAllLoadedClasses()) {
            if (jvm.isModifiableClass(type) && needsRewriting(type)) {
                loaded.add(type);
            }
        }
        try {
            jvm.retransformClasses(loaded.toArray(Class<?>[]::new));
        } catch (LinkageError | InternalError oneCannotBeLinked) {
            retransformOneByOne(jvm, loaded);
        }
    }

    private static void retransformOneByOne(Instrumentation jvm, List<Class<?>> types)
            throws UnmodifiableClassException {
        for (Class<?> type : types) {
            try {
                jvm.retransformClasses(type);
            } catch (LinkageError | InternalError unusable) {
                // A class that lacks an optional dependency can never run either.
                if (type.getClassLoader() == null) {
                    throw unusable;
                }
            }
        }
    }

    /** Rewriting a loaded class is slow, so its file is searched first. */
    private boolean needsRewriting(Class<?> type) throws IOException {
        String name = type.getName().replace('.', '/');
        if (owners.contains(name)) {
            return true;
        }
        if (!redirectsCalls(name) || Proxy.isProxyClass(type)) {
            return false;
        }
        byte[] bytes = bytesOf(type);
        return bytes == null || mentionsANativeCall(bytes);
    }

    private static byte @Nullable [] bytesOf(Class<?> type) throws IOException {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return file == null ? null : file.readAllBytes();
        }
    }

    private static boolean redirectsCalls(String name) {
        return JDK_CALLERS.matcher(name).matches() || !UNTOUCHED.matcher(name).matches();
    }

    private static boolean mentionsANativeCall(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return Rewriter.NATIVE_NAMES.stream().anyMatch(text::contains);
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (name == null) {
            return null;
        }
        boolean redirects = redirectsCalls(name) && mentionsANativeCall(bytes);
        try {
            return redirects || owners.contains(name) ? Rewriter.rewrite(bytes, redirects) : null;
        } catch (RuntimeException | LinkageError unreadable) {
            failure = "cannot rewrite " + name + " (" + unreadable + "). Use a newer net.bytebuddy:byte-buddy";
            return null;
        }
    }
}
