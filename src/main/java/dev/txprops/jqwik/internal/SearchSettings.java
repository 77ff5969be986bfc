package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Settings;
import dev.txprops.jqwik.Search;

/** The public face of {@link Settings}. */
public record SearchSettings(Settings settings) implements Search {
    @Override
    public Search withSeed(long seed) {
        return new SearchSettings(settings.withSeed(seed));
    }

    @Override
    public Search withTries(long tries) {
        return new SearchSettings(settings.withTries(tries));
    }

    @Override
    public Search withWorkers(int workers) {
        return new SearchSettings(settings.withWorkers(workers));
    }

    @Override
    public Search withShard(int shard, int shards) {
        return new SearchSettings(settings.withShard(shard, shards));
    }
}
