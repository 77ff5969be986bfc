package dev.txprops.lab.internal.lockwindow;

import dev.txprops.io.internal.Scratch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The process that owns the lab's folder, because a lab that is killed outright can remove nothing. It reads process
 * ids until its input closes; then it ends those processes and removes the folder.
 */
final class Janitor {
    private static final int PATIENCE_SECONDS = 5;

    private Janitor() {}

    public static void main(String[] arguments) throws IOException {
        // Ctrl-C reaches this process too, and must not end it before its work is done.
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(done::join));
        try (Scratch folder = Scratch.create("lab")) {
            System.out.println(folder.path().getFileName());
            List<ProcessHandle> processes = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                    .toList();
            processes.forEach(ProcessHandle::destroyForcibly);
            CompletableFuture.allOf(
                            processes.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                    // An orphan that nobody reaps looks alive for ever.
                    .completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
        } finally {
            done.complete(true);
        }
    }
}
