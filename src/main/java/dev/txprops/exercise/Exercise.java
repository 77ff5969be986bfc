package dev.txprops.exercise;

import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.sim.Fault;
import dev.txprops.sim.World;
import java.util.Map;
import net.jqwik.api.Arbitrary;

/** A learner's answer. Its class is named for its exercise, as in {@code Exercise01}, and implements one of the kinds. */
public interface Exercise {
    /**
     * Grades an answer, from a test.
     *
     * @param answer the answer
     * @throws AssertionError unless it solves its exercise; the message is the grade
     */
    static void grade(Exercise answer) {
        Grade grade = Course.assignmentOf(answer).grade(answer);
        if (!grade.solved()) {
            throw new AssertionError("\n" + grade.text() + "\n");
        }
        System.out.println(grade.text());
    }

    /**
     * A property, which must reject every wrong run and accept every run in which nothing goes wrong.
     *
     * @param <S> the system that it watches
     */
    interface Invariants<S> extends Exercise {
        /**
         * Adds invariants, before each run begins.
         *
         * @param world offers {@code always} and {@code eventually}, and nothing else
         * @param system the handles for them to read
         */
        void invariants(World world, S system);
    }

    /**
     * A generator, which must lead to every bug and to no failure of the correct protocol.
     *
     * @param <W> the type of a workload
     */
    interface Generator<W> extends Exercise {
        /** {@return the workloads} */
        Arbitrary<W> workloads();
    }

    /** A diagnosis: which fault exposes which protocol. */
    interface Faults extends Exercise {
        /** {@return one fault for each protocol that the exercise names} */
        Map<String, Fault> faults();
    }

    /**
     * A piece of a protocol, which must do its work and keep every invariant.
     *
     * @param <P> the function that the exercise calls
     */
    interface Protocol<P> extends Exercise {
        /** {@return the piece} */
        P protocol();
    }
}
