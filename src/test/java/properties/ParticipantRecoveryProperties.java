package properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.catalogue.twophase.Loans;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.DurableParticipant;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import dev.txprops.protocol.twophase.Transactions;
import dev.txprops.sim.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** A participant that restarts in doubt asks for the decision. Here that is its only way to hear: round two is never sent. */
class ParticipantRecoveryProperties {
    private static final String CATCHES_UP = "a restart resolves every loan that was decided";

    @Property(tries = 400)
    void aRestartedParticipantCatchesUp(@ForAll("asking") Run run) {
        run.check(CATCHES_UP);
    }

    @Property(shrinking = ShrinkingMode.OFF)
    @Falsified(invariant = CATCHES_UP)
    void oneThatDoesNotAskStaysInDoubt(@ForAll("notAsking") Run run) {
        run.check(CATCHES_UP);
    }

    @Provide
    Arbitrary<Run> asking() {
        return withoutRoundTwo("two-phase/asking", DurableParticipant::new);
    }

    @Provide
    Arbitrary<Run> notAsking() {
        return withoutRoundTwo("two-phase/not-asking", (database, part) -> new DurableParticipant(database, part) {
            @Override
            public void recover(Transactions coordinator) {}
        });
    }

    private static Arbitrary<Run> withoutRoundTwo(String name, BiFunction<DataSource, Part, Participant> participant) {
        return Scenario.of(name, Loans.class, Loans.arbitrary(), (world, loans) -> {
                    Library library = new Library(
                                    world,
                                    loans,
                                    (database, all, clock) -> new Coordinator(database, all, clock) {
                                        @Override
                                        protected void announce(
                                                String id, Decision decision, List<Participant> waiting) {}
                                    },
                                    participant)
                            .withClerks();
                    Library.Service catalog = library.services().get(0);
                    List<Library.Answer> decided = new ArrayList<>();
                    catalog.node().onRestart("note", () -> decided.addAll(library.answers()));
                    catalog.node().withFaults(Fault.CRASH);

                    world.eventually(
                            CATCHES_UP,
                            () -> decided.forEach(answer -> {
                                assertThat(catalog.inDoubt()).doesNotContain(answer.id());
                                assertThat(catalog.loans().contains(answer.id()))
                                        .as("has " + answer)
                                        .isEqualTo(answer.decision() == Decision.COMMIT);
                            }));
                })
                .runs();
    }
}
