package dev.txprops.report.internal;

import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Finding;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.SafeFiles;
import java.nio.file.Path;

/** Where counterexamples are kept, and how a reader is told to get back to one. */
public final class Reports {
    public static final Path GALLERY = Path.of("reports");

    private Reports() {}

    public static Path defaultFolder() {
        return Path.of(
                System.getProperty("txprops.out", Build.here().counterexamples().toString()));
    }

    /** Writes the counterexample and its page into {@code folder}, and returns the counterexample's file. */
    public static Path save(Path folder, Finding finding) {
        Path file = CounterexampleFile.in(folder, finding.saved().scenario());
        saveAs(file, finding);
        return file;
    }

    static void saveAs(Path file, Finding finding) {
        CounterexampleFile.write(file, finding.saved());
        SafeFiles.write(page(file), Page.beside(file, finding));
    }

    static Path page(Path file) {
        return file.resolveSibling(String.valueOf(file.getFileName()).replaceFirst("(?i)\\.json$", "") + ".html");
    }

    /** The lines that say what {@link #save} wrote. */
    public static String saved(Path file) {
        return "Saved:  " + PlainText.line(file.toString()) + "\nPage:   "
                + PlainText.line(page(file).toString());
    }

    /** The command line, as it is started from here. */
    public static String command() {
        return Build.isCheckout() ? "./txprops" : "java -jar txprops-cli.jar";
    }

    /** One word for a shell. */
    public static String quoted(String word) {
        return word.matches("[\\w./:=#-]+") ? word : "'" + PlainText.line(word).replace("'", "'\\''") + "'";
    }
}
