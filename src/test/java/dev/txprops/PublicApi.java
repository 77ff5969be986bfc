package dev.txprops;

import dev.txprops.jqwik.Scenario;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The public API on the class path, as lines of text. Each is a type's name and one thing that a user may rely on. */
final class PublicApi {
    /** Marks a method that a user's own subclass must have. */
    static final String DEMANDS = " demands ";

    private PublicApi() {}

    /** Prints the lines. A release saves them for {@link ReleasedApiTest}. */
    public static void main(String[] none) throws IOException, URISyntaxException {
        lines().forEach(System.out::println);
    }

    static SortedSet<String> lines() throws IOException, URISyntaxException {
        Path classes = Path.of(Scenario.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (Stream<Path> files = Files.walk(classes)) {
            return files.map(file -> classes.relativize(file).toString().replace(File.separatorChar, '.'))
                    .filter(name -> name.endsWith(".class") && !name.contains(".internal."))
                    .<Class<?>>map(PublicApi::load)
                    .filter(PublicApi::isVisible)
                    .flatMap(type -> facts(type).map(fact -> type.getName() + fact))
                    .map(line -> line.replaceAll("\\b(dev\\.txprops|java\\.lang|java\\.util)\\.", ""))
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }

    private static Class<?> load(String file) {
        return ReflectionSupport.tryToLoadClass(file.replaceFirst("\\.class$", ""))
                .getOrThrow(IllegalStateException::new);
    }

    private static Stream<String> facts(Class<?> type) {
        boolean open = !Modifier.isFinal(type.getModifiers()) && !type.isSealed();
        String kind =
                type.isInterface() ? "interface" : Modifier.isAbstract(type.getModifiers()) ? "abstract" : "class";
        return Stream.of(
                        Stream.of(" is " + kind + variables(type.getTypeParameters())),
                        Stream.of(" is open to subclasses").filter(fact -> open),
                        lineage(type)
                                .skip(1)
                                .filter(PublicApi::isVisible)
                                .map(parent -> " extends " + parent.getName()),
                        members(type).map(member -> " has " + spell(member)),
                        Stream.of(type.getMethods())
                                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                                .filter(method -> open && method.getDefaultValue() == null)
                                .map(method -> DEMANDS + spell(method)))
                .flatMap(facts -> facts);
    }

    /** Inherited ones too, so that a member may move up to a supertype. */
    private static Stream<Member> members(Class<?> type) {
        return Stream.<Member>concat(
                        Stream.of(type.getDeclaredConstructors()),
                        lineage(type)
                                .filter(owner -> owner.getName().startsWith("dev.txprops."))
                                .flatMap(owner -> Stream.<Member>concat(
                                        Stream.of(owner.getDeclaredMethods()), Stream.of(owner.getDeclaredFields()))))
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic());
    }

    private static Stream<Class<?>> lineage(Class<?> type) {
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.<Class<?>>of(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .filter(Objects::nonNull)
                        .filter(parent -> parent != Object.class)
                        .flatMap(PublicApi::lineage));
    }

    private static String spell(Member member) {
        String modifiers = Modifier.toString(
                member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL));
        if (member instanceof Field field) {
            return modifiers + " " + field.getGenericType().getTypeName() + " " + field.getName();
        }
        Executable code = (Executable) member;
        String name = code instanceof Method method
                ? method.getGenericReturnType().getTypeName() + " " + method.getName()
                : "new";
        String thrown = names(code.getGenericExceptionTypes());
        return modifiers + variables(code.getTypeParameters()) + " " + name + "("
                + names(code.getGenericParameterTypes()) + (code.isVarArgs() ? "...)" : ")")
                + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String variables(TypeVariable<?>[] variables) {
        return Stream.of(variables)
                .map(variable -> " <" + variable + " extends " + names(variable.getBounds()) + ">")
                .collect(Collectors.joining());
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
