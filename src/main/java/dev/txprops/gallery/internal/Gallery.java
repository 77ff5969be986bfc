package dev.txprops.gallery.internal;

import dev.txprops.check.internal.Campaign;
import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.io.internal.Json;
import dev.txprops.lab.internal.Contention;
import dev.txprops.report.internal.Page;
import dev.txprops.report.internal.Templates;
import dev.txprops.search.internal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The gallery's files. The same code gives the same bytes: they hold no time, path or line number. */
public final class Gallery {
    public static final long SEED = 0;

    static final String SURVEYS = "searches.json";

    private final List<Exhibit> exhibits;

    Gallery(List<Exhibit> exhibits) {
        this.exhibits = exhibits;
    }

    /** Checks the scenarios as {@code check --seed 0} does, and tells {@code listener} of each in turn. */
    public static List<Checked> search(List<Definition> scenarios, Consumer<Checked> listener) {
        List<Checked> results = new ArrayList<>();
        Campaign.run(scenarios, Settings.defaults().withSeed(SEED), Progress.SILENT, listener.andThen(results::add));
        return results;
    }

    /** Every verdict must be the expected one. */
    public static Gallery of(List<Checked> results) {
        return new Gallery(results.stream()
                .map(checked -> new Exhibit(checked.scenario(), Survey.of(checked), checked.finding()))
                .toList());
    }

    /** The content of each file, by its name. */
    Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        Map<String, Object> model = Map.of(
                "seed", String.valueOf(SEED),
                "families", Family.of(exhibits),
                "charts", Chart.ofContention(),
                "lab", Contention.Setup.DEFAULT);
        files.put("index.html", Templates.html("index.html", model));
        files.put("README.md", Templates.markdown("gallery.md", model));
        files.put(SURVEYS, Json.write(exhibits.stream().map(Exhibit::survey).toList()) + "\n");
        for (Exhibit exhibit : exhibits) {
            Finding finding = exhibit.finding();
            if (finding != null) {
                files.put(exhibit.stem() + ".json", Json.write(finding.saved()) + "\n");
                files.put(exhibit.stem() + ".html", Page.forGallery(finding));
            }
        }
        return files;
    }
}
