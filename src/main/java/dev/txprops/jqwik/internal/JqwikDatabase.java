package dev.txprops.jqwik.internal;

import dev.txprops.report.internal.Build;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/** jqwik comes with us, and would leave .jqwik-database in the project's root even if no test is a property. */
public final class JqwikDatabase implements LauncherDiscoveryListener {
    private static final String PATH = "jqwik.database";

    @Override
    public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
        Path output = Build.here().output();
        if (request.getConfigurationParameters().get(PATH).isEmpty() && Files.isDirectory(output)) {
            System.setProperty(PATH, output.resolve("jqwik-database").toString());
        }
    }
}
