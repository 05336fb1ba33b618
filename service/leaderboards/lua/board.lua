-- Shared by every script, and the one description of how a board is laid out. It is four keys:
--   order    sorted set. The score is negated, so the first member is rank 1. A member is
--            time (8 bytes), sequence (8), win count (4) and player (16), all big-endian.
--   players  hash of player -> version (8) and the member less its player. It also has
--            `whole` (the server's run id), `count`, `build` (its builder's token) and `changes`.
--   gone     sorted set of recent removals, player -> version, so that a late write of an older
--            standing cannot bring a player back.
--   labels   hash of player -> what their row shows, as rows.py writes it. Any may be
--            missing. They count only while its `stamp` is the board's, so they are dropped when
--            a process that knows nothing of them changes the board.
-- A standing arrives from `packed`, in sql/functions/standings.sql, as score (8), version (8) and
-- member. A win count of 0 is a removal.

local STANDING_BYTES, PLAYER_AT, MEMBER_AT, VERSION_AT = 52, 37, 17, 9
local GONE_SECONDS, GONE_KEPT = 3600, 10000
local KEYS_OF_A_BOARD = 4

local function board_at(number)
  local order, players, gone, labels = unpack(KEYS, (number - 1) * KEYS_OF_A_BOARD + 1,
    number * KEYS_OF_A_BOARD)
  return {order = order, players = players, gone = gone, labels = labels}
end

local function this_run()
  local info = redis.call('INFO', 'server')
  local _, label_end = string.find(info, 'run_id:', 1, true)
  return string.sub(info, label_end + 1, label_end + 40)
end

local function keep_for(board, seconds)
  redis.call('EXPIRE', board.order, seconds)
  redis.call('EXPIRE', board.players, seconds)
  redis.call('EXPIRE', board.labels, seconds)
end

local function is_fuller_than(share)
  local info = redis.call('INFO', 'memory')
  local most = tonumber(string.match(info, '\nmaxmemory:(%d+)')) or 0
  return most > 0 and tonumber(string.match(info, 'used_memory:(%d+)')) > most * share
end

-- A page can do without its labels, so they never push a board out.
local function has_room_for_labels() return not is_fuller_than(3 / 4) end

local function stamp_of(board)
  local build, changes = unpack(redis.call('HMGET', board.players, 'build', 'changes'))
  return (build or '') .. (changes or '')
end

-- Says whether the board still has labels. `stamp` is the board's, if the caller knows it.
local function drop_stale_labels(board, stamp)
  local kept_for = redis.call('HGET', board.labels, 'stamp')
  if not kept_for then return false end
  if kept_for == (stamp or stamp_of(board)) then return true end
  redis.call('UNLINK', board.labels)
  return false
end

-- The board's size and a stamp that changes whenever it does, or nothing unless it is whole.
-- The run id exposes a restart from an old snapshot, and the count an evicted key.
local function whole(board, run, keep_seconds)
  local whole_in, counted, build, changes =
    unpack(redis.call('HMGET', board.players, 'whole', 'count', 'build', 'changes'))
  local count = redis.call('ZCARD', board.order)
  if whole_in ~= run or tonumber(counted) ~= count then return nil end
  local left, keep = redis.call('TTL', board.players), tonumber(keep_seconds)
  if left < keep / 2 or left > keep then keep_for(board, keep) end
  return count, build .. changes
end

local function member_of(player, stored)
  return string.sub(stored, MEMBER_AT - VERSION_AT + 1) .. player
end

-- How many stand ahead of the player, or nothing if the player is not on the board.
local function ahead_of(board, player)
  local stored = redis.call('HGET', board.players, player)
  return stored and redis.call('ZRANK', board.order, member_of(player, stored))
end

local function remove(board, player, version, stored)
  redis.call('ZADD', board.gone, 'GT', version, player)
  redis.call('ZREMRANGEBYRANK', board.gone, 0, -GONE_KEPT - 1)
  redis.call('EXPIRE', board.gone, GONE_SECONDS)
  if stored then redis.call('HDEL', board.players, player) end
end

-- Write each player's latest standing, unless Redis has seen a later one.
local function put(board, standings)
  local players, starts, versions = {}, {}, {}
  for at = 0, #standings - 1, STANDING_BYTES do
    local player = string.sub(standings, at + PLAYER_AT, at + STANDING_BYTES)
    local version = struct.unpack('>i8', standings, at + VERSION_AT)
    if not starts[player] then players[#players + 1] = player end
    if version > (versions[player] or -1) then starts[player], versions[player] = at, version end
  end
  local ms_left = redis.call('PTTL', board.players)
  local exists = ms_left > 0
  local stored, gone = {}, {}
  if exists then
    stored = redis.call('HMGET', board.players, unpack(players))
    if redis.call('EXISTS', board.gone) == 1 then
      gone = redis.call('ZMSCORE', board.gone, unpack(players))
    end
  end

  local members, fields, replaced, size, growth = {}, {}, {}, 0, 0
  for number, player in ipairs(players) do
    local at, old = starts[player], stored[number]
    local score, version, _, _, win_count = struct.unpack('>i8i8i8i8i4', standings, at + 1)
    local seen = old and struct.unpack('>i8', old) or tonumber(gone[number]) or -1
    if version > seen then
      if old then
        redis.call('ZREM', board.order, member_of(player, old))
        replaced[#replaced + 1] = player
        growth = growth - 1
      end
      if win_count == 0 then
        remove(board, player, version, old)
      elseif exists then
        members[size + 1] = string.format('%d', -score)
        members[size + 2] = string.sub(standings, at + MEMBER_AT, at + STANDING_BYTES)
        fields[size + 1] = player
        fields[size + 2] = string.sub(standings, at + VERSION_AT, at + PLAYER_AT - 1)
        size, growth = size + 2, growth + 1
      end
    end
  end

  if not exists then return end
  if size > 0 then
    redis.call('ZADD', board.order, unpack(members))
    redis.call('HSET', board.players, unpack(fields))
    redis.call('PEXPIRE', board.order, ms_left)
  end
  if growth ~= 0 then redis.call('HINCRBY', board.players, 'count', growth) end
  local has_labels = drop_stale_labels(board)
  redis.call('HINCRBY', board.players, 'changes', 1)
  if has_labels then
    if #replaced > 0 then redis.call('HDEL', board.labels, unpack(replaced)) end
    redis.call('HSET', board.labels, 'stamp', stamp_of(board))
  end
end

-- Each label is given as player (16 bytes), the version of the standing that it is for (8), its
-- length (2) and itself.
local function keep_labels(board, given)
  local players, versions, labels, at = {}, {}, {}, 1
  while at <= #given do
    local number = #players + 1
    players[number], versions[number], labels[number], at = struct.unpack('>c16c8Hc0', given, at)
  end
  local stored, fields = redis.call('HMGET', board.players, unpack(players)), {}
  for number, player in ipairs(players) do
    -- A rename or a win since then has given the standing another version.
    if stored[number] and string.sub(stored[number], 1, 8) == versions[number] then
      fields[#fields + 1] = player
      fields[#fields + 1] = labels[number]
    end
  end
  if #fields == 0 then return end
  local stamp = stamp_of(board)
  drop_stale_labels(board, stamp)
  redis.call('HSET', board.labels, 'stamp', stamp, unpack(fields))
  redis.call('PEXPIRE', board.labels, redis.call('PTTL', board.players))
end
