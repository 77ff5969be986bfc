package properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.DurableParticipant;
import dev.txprops.protocol.twophase.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.state.Action;
import net.jqwik.api.state.ActionChain;
import net.jqwik.api.state.Transformer;
import org.sqlite.SQLiteDataSource;

/**
 * A model-based property in jqwik's stateful style, with no simulator. Calls reach a participant one at a time, but in
 * any order and any number of times, and it must answer as three plain collections do.
 */
class ParticipantModelProperties implements AutoCloseable {
    private static final Arbitrary<String> IDS = Arbitraries.of("a", "b", "c", "d");
    private static final Arbitrary<String> ITEMS = Arbitraries.of("emma", "dune", "lost");

    private final Path file = Files.createTempFile("participant", ".db");
    private final SQLiteDataSource database = new SQLiteDataSource();

    ParticipantModelProperties() throws IOException {
        database.setUrl("jdbc:sqlite:" + file + "?synchronous=OFF&journal_mode=MEMORY");
        for (String table : (DurableParticipant.SCHEMA + "CREATE TABLE loans (id TEXT)").split(";", -1)) {
            Sql.on(database).update(table);
        }
    }

    /** The real participant, and beside it the model. */
    final class Pair {
        final Sql sql = Sql.on(database);
        final DurableParticipant real;
        final Map<String, String> lockedItems = new HashMap<>();
        final Set<String> committed = new HashSet<>();
        final Set<String> refused = new HashSet<>();

        Pair(BiFunction<DataSource, Part, DurableParticipant> participant) {
            sql.update("DELETE FROM votes");
            sql.update("DELETE FROM loans");
            real = participant.apply(database, NoPartialCommitProperties.LEND);
        }

        void prepare(String id, String item) {
            if (!lockedItems.containsKey(id) && !committed.contains(id) && !refused.contains(id)) {
                if (item.equals("lost") || lockedItems.containsValue(item)) {
                    refused.add(id);
                } else {
                    lockedItems.put(id, item);
                }
            }
            assertThat(real.prepare(id, item)).as("the vote on " + id).isEqualTo(!refused.contains(id));
        }

        void commit(String id) {
            real.commit(id);
            if (lockedItems.remove(id) != null) {
                committed.add(id);
            }
        }

        /** A coordinator never aborts what it has committed. */
        void abort(String id) {
            if (!committed.contains(id)) {
                real.abort(id);
                lockedItems.remove(id);
                refused.add(id);
            }
        }

        void requireAgreement() {
            assertThat(real.inDoubt()).containsExactlyInAnyOrderElementsOf(lockedItems.keySet());
            assertThat(sql.column("SELECT id FROM loans")).containsExactlyInAnyOrderElementsOf(committed);
        }
    }

    @Property(tries = 100)
    void aParticipantFollowsItsModel(@ForAll("durable") ActionChain<Pair> calls) {
        calls.withInvariant(Pair::requireAgreement).run();
    }

    @Example
    void oneThatForgetsAnAbortVotesYesToALatePrepare() {
        Arbitrary<ActionChain<Pair>> forgetful = callsTo((source, part) -> new DurableParticipant(source, part) {
            @Override
            public void abort(String id) {
                sql.update("DELETE FROM votes WHERE id = ?", id);
            }
        });

        assertThatThrownBy(() -> forgetful.sampleStream().limit(100).forEach(ActionChain::run))
                .hasMessageContaining("the vote on");
    }

    @Provide
    Arbitrary<ActionChain<Pair>> durable() {
        return callsTo(DurableParticipant::new);
    }

    private Arbitrary<ActionChain<Pair>> callsTo(BiFunction<DataSource, Part, DurableParticipant> participant) {
        Action.Independent<Pair> prepare = () -> Combinators.combine(IDS, ITEMS)
                .as((id, item) -> Transformer.mutate("prepare " + id + " " + item, pair -> pair.prepare(id, item)));
        Action.Independent<Pair> commit =
                () -> IDS.map(id -> Transformer.mutate("commit " + id, pair -> pair.commit(id)));
        Action.Independent<Pair> abort = () -> IDS.map(id -> Transformer.mutate("abort " + id, pair -> pair.abort(id)));
        return ActionChain.startWith(() -> new Pair(participant))
                .withAction(3, prepare)
                .withAction(2, commit)
                .withAction(1, abort)
                .withMaxTransformations(12);
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}
