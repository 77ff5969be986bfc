package dev.txprops.report.internal;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Token;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.SafeFiles;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where counterexamples are kept, and how a reader is told to get back to one. */
public final class Reports {
    public static final Path GALLERY = Path.of("reports");

    private Reports() {}

    /** Whether the working folder is a checkout of txprops itself. */
    public static boolean inCheckout() {
        return Files.isDirectory(Path.of("src/main/java/dev/txprops"));
    }

    /** A user's own project keeps them with its build output, which its version control already ignores. */
    public static Path defaultFolder() {
        boolean ownProject = !inCheckout() && Files.exists(Path.of("pom.xml"));
        return Path.of(System.getProperty("txprops.out", ownProject ? "target/txprops" : "reports/latest"));
    }

    /** Writes the counterexample and its page into {@code folder}, and returns the counterexample's file. */
    public static Path save(Path folder, Finding finding) {
        Path file = folder.resolve(CounterexampleFile.stem(finding.saved().scenario()) + ".json");
        saveAs(file, finding);
        return file;
    }

    static void saveAs(Path file, Finding finding) {
        SafeFiles.write(file, Json.write(finding.saved()) + "\n");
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
        return inCheckout() ? "./txprops" : "java -jar txprops-cli.jar";
    }

    /** The line with the Maven command that runs this one case, once, inside {@code test}. It needs no file. */
    public static String debug(String test, Counterexample counterexample) {
        return "Debug:  mvn test " + quoted("-Dtest=" + test) + " \"-Dtxprops.replay=" + Token.of(counterexample)
                + "\"";
    }

    /** One word for a shell. */
    public static String quoted(String word) {
        return word.matches("[\\w./:=#-]+") ? word : "'" + PlainText.line(word).replace("'", "'\\''") + "'";
    }
}
