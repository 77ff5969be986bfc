package properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.jqwik.internal.Registry;
import dev.txprops.report.internal.Token;
import org.junit.jupiter.api.Test;

/**
 * The target of the "Debug" command that {@code txprops check} prints: runs the case in {@code -Dtxprops.replay} once.
 * Its name keeps it out of {@code mvn verify}.
 */
class OneCase {
    @Test
    void holds() {
        String pasted = System.getProperty("txprops.replay");
        assertThat(pasted)
                .as("-Dtxprops.replay, a counterexample file or a case from a log")
                .isNotNull();
        Registry.load(null).named(Token.read(pasted).scenario()).check();
    }
}
