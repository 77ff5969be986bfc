package dev.txprops.sim.internal.jdk;

import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** Makes one class ask the {@link Hook} first: on entering an {@link Intercepted} method, and in place of a native call. */
final class Rewriter extends ClassVisitor {
    static final String HOOK = "java/util/function/TxpropsHook";

    /** Of the calls that the hook has a method for, under the same name. */
    static final List<String> NATIVE_NAMES = List.of("currentTimeMillis", "nanoTime", "sleep");

    private static final String OBJECT = "java/lang/Object";
    private static final String ENTER = "(I" + ("L" + OBJECT + ";").repeat(4) + ")L" + OBJECT + ";";

    private final String owner;
    private final boolean redirectsCalls;

    private Rewriter(ClassVisitor next, String owner, boolean redirectsCalls) {
        super(OpenedClassReader.ASM_API, next);
        this.owner = owner;
        this.redirectsCalls = redirectsCalls;
    }

    static byte[] rewrite(byte[] original, boolean redirectsCalls) {
        ClassReader reader = OpenedClassReader.of(original, true);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        reader.accept(new Rewriter(writer, reader.getClassName(), redirectsCalls), 0);
        return writer.toByteArray();
    }

    /** Returns {@link Hook} under the name that it has inside the JDK. */
    static byte[] hook(byte[] original) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(original)
                .accept(
                        new ClassRemapper(
                                writer,
                                new SimpleRemapper(OpenedClassReader.ASM_API, Type.getInternalName(Hook.class), HOOK)),
                        0);
        return writer.toByteArray();
    }

    private boolean isRedirected(String type, String name) {
        return redirectsCalls
                && (type.equals("java/lang/System") || type.equals("java/lang/Thread"))
                && NATIVE_NAMES.contains(name);
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        Intercepted kind = owner.startsWith("java/")
                ? Intercepted.of(owner, name + descriptor).orElse(null)
                : null;
        boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
        boolean isConstructor = name.equals("<init>");
        return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
            @Override
            public void visitCode() {
                super.visitCode();
                if (kind != null && !isConstructor) {
                    ask(mv, kind, isStatic, descriptor);
                    returnTheAnswer(mv, Type.getReturnType(descriptor));
                }
            }

            @Override
            public void visitInsn(int opcode) {
                // An object can be passed on only once it is built.
                if (kind != null && isConstructor && opcode == Opcodes.RETURN) {
                    ask(mv, kind, false, "()V");
                    super.visitInsn(Opcodes.POP);
                }
                super.visitInsn(opcode);
            }

            @Override
            public void visitMethodInsn(int opcode, String type, String method, String shape, boolean isInterface) {
                super.visitMethodInsn(opcode, isRedirected(type, method) ? HOOK : type, method, shape, isInterface);
            }

            /** For a method reference, such as System::nanoTime. */
            @Override
            public void visitInvokeDynamicInsn(String method, String shape, Handle bootstrap, Object... arguments) {
                for (int i = 0; i < arguments.length; i++) {
                    if (arguments[i] instanceof Handle to && isRedirected(to.getOwner(), to.getName())) {
                        arguments[i] = new Handle(to.getTag(), HOOK, to.getName(), to.getDesc(), false);
                    }
                }
                super.visitInvokeDynamicInsn(method, shape, bootstrap, arguments);
            }
        };
    }

    /** Calls {@link Hook#enter} with the object, the first two arguments and, for a lock, what it shares with its twin. */
    private void ask(MethodVisitor code, Intercepted kind, boolean isStatic, String descriptor) {
        code.visitLdcInsn(Intercepted.ALL.indexOf(kind));
        Type[] parameters = Type.getArgumentTypes(descriptor);
        int slot = isStatic ? 0 : 1;
        load(code, isStatic ? null : Type.getObjectType(owner), 0);
        for (int i = 0; i < 2; i++) {
            load(code, i < parameters.length ? parameters[i] : null, slot);
            slot += i < parameters.length ? parameters[i].getSize() : 0;
        }
        if (owner.contains("Reentrant")) {
            code.visitVarInsn(Opcodes.ALOAD, 0);
            code.visitFieldInsn(Opcodes.GETFIELD, owner, "sync", "L" + owner.replaceFirst("\\$.*", "") + "$Sync;");
        } else {
            code.visitInsn(Opcodes.ACONST_NULL);
        }
        code.visitMethodInsn(Opcodes.INVOKESTATIC, HOOK, "enter", ENTER, false);
    }

    private static void load(MethodVisitor code, @Nullable Type type, int slot) {
        if (type == null) {
            code.visitInsn(Opcodes.ACONST_NULL);
            return;
        }
        code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
        if (type.getSort() < Type.ARRAY) {
            code.visitMethodInsn(
                    Opcodes.INVOKESTATIC, box(type), "valueOf", "(" + type + ")L" + box(type) + ";", false);
        }
    }

    private static void returnTheAnswer(MethodVisitor code, Type result) {
        Label carryOn = new Label();
        code.visitInsn(Opcodes.DUP);
        code.visitJumpInsn(Opcodes.IFNULL, carryOn);
        if (result.getSort() >= Type.ARRAY) {
            code.visitTypeInsn(Opcodes.CHECKCAST, result.getInternalName());
        } else if (result.getSort() != Type.VOID) {
            code.visitTypeInsn(Opcodes.CHECKCAST, box(result));
            code.visitMethodInsn(
                    Opcodes.INVOKEVIRTUAL, box(result), result.getClassName() + "Value", "()" + result, false);
        }
        code.visitInsn(result.getOpcode(Opcodes.IRETURN));
        code.visitLabel(carryOn);
        code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
        code.visitInsn(Opcodes.POP);
    }

    private static String box(Type primitive) {
        return switch (primitive.getSort()) {
            case Type.INT -> "java/lang/Integer";
            case Type.LONG -> "java/lang/Long";
            case Type.BOOLEAN -> "java/lang/Boolean";
            default -> throw new IllegalArgumentException("no intercepted method has a " + primitive.getClassName());
        };
    }
}
