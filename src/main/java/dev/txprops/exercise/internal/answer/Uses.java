package dev.txprops.exercise.internal.answer;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Reads an answer's class files for all that they use from outside, without running any of their code. */
final class Uses extends ClassVisitor {
    /**
     * One use of a class that is not the answer's own.
     *
     * @param type its binary name
     * @param member a method, a field, {@code new}, or {@code class} for a class literal or a supertype
     * @param line where; 0 for a supertype
     */
    record Use(String type, String member, int line) {}

    private final String ownPackage;
    private final List<String> ownClasses = new ArrayList<>();
    private final List<Use> found = new ArrayList<>();
    private int line;

    private Uses(Class<?> answer) {
        super(Opcodes.ASM9);
        ownPackage = answer.getPackageName();
        ownClasses.add(Type.getInternalName(answer));
    }

    /** The uses of {@code answer}, and of every class of its package that it leads to. */
    static List<Use> of(Class<?> answer) {
        Uses uses = new Uses(answer);
        for (int next = 0; next < uses.ownClasses.size(); next++) {
            try (InputStream bytes = answer.getResourceAsStream("/" + uses.ownClasses.get(next) + ".class")) {
                new ClassReader(bytes).accept(uses, ClassReader.SKIP_FRAMES);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return uses.found;
    }

    @Override
    public void visit(
            int version, int access, String name, @Nullable String signature, String parent, String[] interfaces) {
        line = 0;
        Stream.concat(Stream.of(parent), Stream.of(interfaces)).forEach(type -> note(type, "class"));
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        return new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitLineNumber(int number, Label start) {
                line = number;
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String method, String type, boolean isInterface) {
                note(owner, method);
            }

            @Override
            public void visitFieldInsn(int opcode, String owner, String field, String type) {
                note(owner, field);
            }

            /** A method reference is an argument of the instruction that makes its lambda. */
            @Override
            public void visitInvokeDynamicInsn(String method, String type, Handle bootstrap, Object... arguments) {
                Stream.of(arguments).forEach(this::visitLdcInsn);
            }

            @Override
            public void visitLdcInsn(Object constant) {
                if (constant instanceof Handle handle) {
                    note(handle.getOwner(), handle.getName());
                } else if (constant instanceof Type type && type.getSort() == Type.OBJECT) {
                    note(type.getInternalName(), "class");
                }
            }
        };
    }

    private void note(String owner, String member) {
        if (owner.startsWith("[")) {
            return;
        }
        String type = owner.replace('/', '.');
        if (!type.substring(0, Math.max(0, type.lastIndexOf('.'))).equals(ownPackage)) {
            found.add(new Use(type, member.equals("<init>") ? "new" : member, line));
        } else if (!ownClasses.contains(owner)) {
            ownClasses.add(owner);
        }
    }
}
