package dev.txprops.sim.internal.kv.redis.server;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The commands on keys that a run may send. One that is not listed is refused, so that a command which a later Redis
 * adds cannot bring the real clock or real chance into a run.
 */
public final class CommandTable {
    private static final Set<String> READS = names("""
            BITCOUNT BITFIELD_RO BITPOS DBSIZE DIGEST ECHO EXISTS EXPIRETIME GEODIST GEOHASH GEOPOS GEORADIUS_RO
            GEORADIUSBYMEMBER_RO GEOSEARCH GET GETBIT GETRANGE HEXISTS HGET HGETALL HKEYS HLEN HMGET HSCAN HSTRLEN HVALS
            KEYS LCS LINDEX LLEN LPOS LRANGE MGET PEXPIRETIME PFCOUNT PING PTTL PUBLISH SCAN SCARD SDIFF SINTER SINTERCARD
            SISMEMBER SMEMBERS SMISMEMBER SORT_RO SSCAN STRLEN SUBSTR SUNION TIME TOUCH TTL TYPE XLEN XPENDING XRANGE
            XREAD XREVRANGE ZCARD ZCOUNT ZDIFF ZINTER ZINTERCARD ZLEXCOUNT ZMSCORE ZRANGE ZRANGEBYLEX ZRANGEBYSCORE ZRANK
            ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE ZUNION""");

    /** Writes that have changed nothing if they reply with nil, 0 or no elements. */
    private static final Set<String> CANDID_WRITES = names("""
            BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN COPY DEL DELEX EXPIRE EXPIREAT GETDEL GETEX HDEL
            HSETNX LINSERT LMOVE LMPOP LPOP LPUSHX LREM MSETNX PERSIST PEXPIRE PEXPIREAT RENAMENX RPOP RPOPLPUSH RPUSHX
            SADD SET SETNX SMOVE SREM UNLINK XACK XADD XDEL XREADGROUP XTRIM ZMPOP ZPOPMAX ZPOPMIN ZREM ZREMRANGEBYLEX
            ZREMRANGEBYRANK ZREMRANGEBYSCORE""");

    private static final Set<String> OTHER_WRITES = names("""
            APPEND BITFIELD BITOP DECR DECRBY FLUSHALL FLUSHDB GEOADD GEORADIUS GEORADIUSBYMEMBER GEOSEARCHSTORE GETSET
            HGETDEL HINCRBY HINCRBYFLOAT HMSET HSET INCR INCRBY INCRBYFLOAT LPUSH LSET LTRIM MSET PFADD PFMERGE PSETEX
            RENAME RPUSH SDIFFSTORE SETBIT SETEX SETRANGE SINTERSTORE SORT SUNIONSTORE XGROUP XSETID ZADD ZDIFFSTORE
            ZINCRBY ZINTERSTORE ZRANGESTORE ZUNIONSTORE""");

    /** Those that prefix.lua rewrites, and SORT, whose order Redis itself fixes only inside a script. */
    private static final Set<String> REWRITTEN = names("""
            COPY EXPIRE EXPIREAT EXPIRETIME FLUSHALL GETEX HGETALL HKEYS HSCAN HVALS KEYS PEXPIRE PEXPIREAT PEXPIRETIME
            PSETEX PTTL PUBLISH SCAN SDIFF SET SETEX SINTER SMEMBERS SORT SORT_RO SSCAN SUNION TIME TTL XADD XPENDING ZSCAN""");

    private static final Set<String> TRANSACTIONAL = names("DISCARD EXEC MULTI UNWATCH WATCH");
    private static final Set<String> UNNAMED_READERS = names("DBSIZE KEYS SCAN SORT_RO");
    private static final Set<String> TAKERS = names("""
            BLMOVE BLMPOP BLPOP BRPOP BRPOPLPUSH BZMPOP BZPOPMAX BZPOPMIN GETDEL HGETDEL LMOVE LMPOP LPOP RPOP RPOPLPUSH
            XREADGROUP ZMPOP ZPOPMAX ZPOPMIN""");
    private static final Set<String> CLOCK_READERS = names("PTTL TIME TTL");
    private static final Set<String> DEADLINE_SETTERS =
            names("COPY EXPIRE EXPIREAT GETEX PEXPIRE PEXPIREAT PSETEX RENAME RENAMENX SET SETEX");

    private static final Map<String, Set<String>> REFUSALS = Map.of(
            "it picks at random, so a run would not repeat",
            names("HRANDFIELD RANDOMKEY SPOP SRANDMEMBER VRANDMEMBER ZRANDMEMBER"),
            "it would follow the server's clock, not virtual time",
            names("""
                    HEXPIRE HEXPIREAT HEXPIRETIME HGETEX HPERSIST HPEXPIRE HPEXPIREAT HPEXPIRETIME HPTTL HSETEX HTTL
                    INCREX MSETEX OBJECT OS.CLOCK RESTORE XAUTOCLAIM XCLAIM XINFO"""),
            "in this form it would follow the server's clock, not virtual time",
            names("XADD XPENDING XREADGROUP"),
            "a function would follow the server's clock, not virtual time; a script sent with EVAL works",
            names("FCALL FCALL_RO FUNCTION"),
            "subscriptions are not modelled",
            names("PSUBSCRIBE PUBSUB PUNSUBSCRIBE SPUBLISH SSUBSCRIBE SUBSCRIBE SUNSUBSCRIBE UNSUBSCRIBE"),
            "replicas and persistence are not modelled",
            names("WAIT WAITAOF"),
            "it reaches another database; declare a World.redis for each",
            names("COPY MOVE SELECT SWAPDB"),
            "it is about the server itself, not about its keys",
            names("""
                    ACL BGREWRITEAOF BGSAVE CLIENT CLUSTER COMMAND CONFIG DEBUG FAILOVER INFO LASTSAVE LATENCY MEMORY
                    MIGRATE MODULE MONITOR REPLICAOF ROLE SAVE SCRIPT SHUTDOWN SLAVEOF SLOWLOG"""));

    private CommandTable() {}

    private static Set<String> names(String names) {
        return Set.copyOf(List.of(names.split("\\s+")));
    }

    static Set<String> known() {
        return Stream.of(READS, CANDID_WRITES, OTHER_WRITES)
                .flatMap(Set::stream)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static boolean isKnown(RedisRequest request) {
        return isRead(request) || CANDID_WRITES.contains(request.name()) || OTHER_WRITES.contains(request.name());
    }

    public static boolean isRead(RedisRequest request) {
        return READS.contains(request.name());
    }

    public static boolean isTransactional(RedisRequest request) {
        return TRANSACTIONAL.contains(request.name());
    }

    public static boolean mayWrite(RedisRequest request) {
        return !isRead(request) && !isTransactional(request);
    }

    /** Whether the command may have changed a key, given whether its reply was nil, 0, empty or an error. */
    static boolean mayHaveChanged(RedisRequest request, boolean repliedNothing) {
        boolean returnsOldValue =
                request.name().equals("SET") && request.from(3).stream().anyMatch("GET"::equalsIgnoreCase);
        boolean rereads =
                request.name().equals("XREADGROUP") && !request.words().contains(">");
        return mayWrite(request)
                && !rereads
                && !(repliedNothing && CANDID_WRITES.contains(request.name()) && !returnsOldValue);
    }

    static boolean isRewritten(RedisRequest request) {
        return REWRITTEN.contains(request.name()) && !isBareSet(request);
    }

    public static boolean readsUnnamedKeys(RedisRequest request) {
        return UNNAMED_READERS.contains(request.name());
    }

    /** Whether the command replies with what it removes. */
    public static boolean takesContent(RedisRequest request) {
        return TAKERS.contains(request.name());
    }

    public static boolean readsClock(RedisRequest request) {
        return CLOCK_READERS.contains(request.name());
    }

    /** Whether the command can leave a deadline on its first or second argument. */
    public static boolean maySetDeadline(RedisRequest request) {
        return DEADLINE_SETTERS.contains(request.name()) && !isBareSet(request);
    }

    private static boolean isBareSet(RedisRequest request) {
        return request.name().equals("SET") && request.size() == 3;
    }

    /** Why there can be no verdict on code that sends this. */
    public static String refusal(RedisRequest request) {
        String reason = REFUSALS.entrySet().stream()
                .filter(refusal -> refusal.getValue().contains(request.name()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("it is not among the commands that are known to repeat from run to run");
        return "the Redis command %s cannot be checked: %s".formatted(Bytes.word(request.name()), reason);
    }
}
