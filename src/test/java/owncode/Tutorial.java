package owncode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** docs/your-own-code.md, and the project that it describes. */
final class Tutorial {
    static final Path PROJECT = Path.of("src/it/shop");

    private Tutorial() {}

    /** The fenced blocks in this language. */
    static List<String> blocks(String language) throws IOException {
        List<String> blocks = Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
                .matcher(Files.readString(Path.of("docs/your-own-code.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).as("%s blocks", language).isNotEmpty();
        return blocks;
    }

    /** The story that the page shows, up to the length that it shrank from, which depends on the seed. */
    static String story() throws IOException {
        return blocks("text").get(0).replaceFirst("(?s); shrunk from.*", "");
    }

    static void applyFix(Path project) throws IOException {
        String diff = blocks("diff").get(0);
        String before = diff.replaceAll("(?m)^\\+.*\n", "").replaceAll("(?m)^.", "");
        String after = diff.replaceAll("(?m)^-.*\n", "").replaceAll("(?m)^.", "");
        Path file = project.resolve("src/main/java/shop/Checkout.java");
        assertThat(file).content().containsOnlyOnce(before);
        Files.writeString(file, Files.readString(file).replace(before, after));
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    /** Copies these files and folders of {@code from}. */
    static void copy(Path from, Path to, String... parts) throws IOException {
        for (String part : parts) {
            for (Path file : filesIn(from.resolve(part))) {
                Path copy = to.resolve(from.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
