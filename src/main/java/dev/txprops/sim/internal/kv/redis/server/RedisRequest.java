package dev.txprops.sim.internal.kv.redis.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One command.
 *
 * @param words its name in upper case, then its arguments, as {@link Bytes}
 */
public record RedisRequest(List<String> words) {
    public RedisRequest {
        words = new ArrayList<>(words);
        words.set(0, words.get(0).toUpperCase(Locale.ROOT));
    }

    /** From words that are already bytes. */
    public static RedisRequest of(String... words) {
        return new RedisRequest(List.of(words));
    }

    public static RedisRequest ofText(String... words) {
        return new RedisRequest(Stream.of(words).map(Bytes::encode).toList());
    }

    public static RedisRequest of(List<Resp> words) {
        return new RedisRequest(words.stream().map(Resp::raw).toList());
    }

    public String name() {
        return words.get(0);
    }

    public int size() {
        return words.size();
    }

    /** The word at {@code index}; empty if there is none. */
    public String word(int index) {
        return index < words.size() ? words.get(index) : "";
    }

    /** As {@link #word}, in upper case. */
    public String option(int index) {
        return word(index).toUpperCase(Locale.ROOT);
    }

    public List<String> from(int index) {
        return words.subList(Math.min(index, words.size()), words.size());
    }

    public RedisRequest with(int index, String word) {
        List<String> changed = new ArrayList<>(words);
        changed.set(index, word);
        return new RedisRequest(changed);
    }

    Resp toResp() {
        List<Resp> bulks = new ArrayList<>(words.size());
        words.forEach(word -> bulks.add(Resp.bulk(word)));
        return Resp.array(bulks);
    }

    @Override
    public String toString() {
        return words.stream().map(Bytes::word).collect(Collectors.joining(" "));
    }
}
