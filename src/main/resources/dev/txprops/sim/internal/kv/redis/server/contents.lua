-- The keys in ARGV, or else all, each with its type and its content. It runs behind prefix.lua, which sorts.
local readers = {
  none = {'GET'}, string = {'GET'}, list = {'LRANGE', 0, -1}, set = {'SMEMBERS'}, hash = {'HGETALL'},
  zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XRANGE', '-', '+'}
}
local rows = {}
for i, key in ipairs(#ARGV > 0 and ARGV or redis.call('KEYS', '*')) do
  local kind = redis.call('TYPE', key).ok
  rows[i] = {key, kind, redis.call(readers[kind][1], key, unpack(readers[kind], 2))}
end
return rows
