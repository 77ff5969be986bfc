package dev.txprops.jqwik.internal;

import java.util.Map;
import net.jqwik.api.Reporter;

/** Drops what jqwik would print. */
final class SilentReporter implements Reporter {
    @Override
    public void publishValue(String key, String value) {}

    @Override
    public void publishReport(String key, Object object) {}

    @Override
    public void publishReports(String key, Map<String, Object> objects) {}
}
