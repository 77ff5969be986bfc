package properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Token;
import dev.txprops.registry.internal.Registry;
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
        Registry.load(null).scenario(Token.read(pasted).scenario()).check();
    }
}
