-- ARGV, for each read: a board's number, the seconds to keep that board, the stamp of the caller's
-- copy, a limit, a side and an anchor. The anchor is a place (3 x 8 bytes) or players (16 each).
-- Answers, for each: the stamp, the board's size, and the entries (rank, score and member) and labels
-- of a `Found`; only the stamp if the caller's copy is current; false unless the board is whole.
local ARGUMENTS, PLAYER_BYTES = 6, 16
local pack, sub = struct.pack, string.sub

-- A cursor's place may have no member any more, so it is found by halving.
local function ahead_of_place(board, count, place)
  local score, time, sequence = struct.unpack('>i8i8i8', place)
  local low, high = 0, count
  while low < high do
    local middle = math.floor((low + high) / 2)
    local found = redis.call('ZRANGE', board.order, middle, middle, 'WITHSCORES')
    local its_score, its_time, its_sequence = -found[2], struct.unpack('>i8i8', found[1])
    local ahead = its_score > score
      or its_score == score and (its_time < time or its_time == time and its_sequence < sequence)
    if ahead then low = middle + 1 else high = middle end
  end
  return low
end

-- The stretches of the order that a page shows, each as its first position and the one after it.
local function spans_of(board, count, limit, side, anchor)
  if side == 'top' then
    return {{0, limit}}
  elseif side == 'only' then
    local spans = {}
    for at = 1, #anchor, PLAYER_BYTES do
      local ahead = ahead_of(board, sub(anchor, at, at + PLAYER_BYTES - 1))
      if ahead then spans[#spans + 1] = {ahead, ahead + 1} end
    end
    table.sort(spans, function(one, other) return one[1] < other[1] end)
    return spans
  elseif side == 'around' then
    local ahead = ahead_of(board, anchor)
    if not ahead then return {} end
    local first = math.max(0, math.min(ahead - math.floor(limit / 2), count - limit))
    return {{first, first + limit}}
  end
  local ahead = ahead_of_place(board, count, anchor)
  if side == 'from' then return {{ahead, ahead + limit}} end
  return ahead > 0 and {{math.max(0, ahead - limit), ahead}} or {}
end

-- In place of a missing label is the standing's version, which label.lua will want.
-- Also says whether any is missing.
local function labels_of(board, players)
  local labels = redis.call('HMGET', board.labels, unpack(players))
  local missing, places = {}, {}
  for number = 1, #players do
    if not labels[number] then
      missing[#missing + 1], places[#places + 1] = players[number], number
    end
  end
  if #missing > 0 then
    for number, stored in ipairs(redis.call('HMGET', board.players, unpack(missing))) do
      labels[places[number]] = struct.unpack('>i8', stored)
    end
  end
  return labels, #missing > 0
end

local function entries_of(board, ranks, members)
  local entries = redis.call('ZMSCORE', board.order, unpack(members))
  for number, score in ipairs(entries) do
    entries[number] = pack('>i8i8c0', ranks[number], -score, members[number])
  end
  return table.concat(entries)
end

local function page_of(board, spans)
  local ranks, members, players, size = {}, {}, {}, 0
  for _, span in ipairs(spans) do
    local first, found = span[1], redis.call('ZRANGE', board.order, span[1], span[2] - 1)
    for number = 1, #found do
      local member = found[number]
      size = size + 1
      ranks[size], members[size], players[size] = first + number, member, sub(member, -PLAYER_BYTES)
    end
  end
  if size == 0 then return '', {} end
  local labels, any_missing = labels_of(board, players)
  if #spans == 1 and size > 2 and not any_missing then
    ranks, members = {ranks[1], ranks[size]}, {members[1], members[size]}
  end
  return entries_of(board, ranks, members), labels
end

local run, states, answers = this_run(), {}, {}
for at = 1, #ARGV, ARGUMENTS do
  local number, seconds, known_stamp, limit, side, anchor = unpack(ARGV, at, at + ARGUMENTS - 1)
  local board = board_at(tonumber(number))
  states[number] = states[number] or {whole(board, run, seconds)}
  local count, stamp = unpack(states[number])
  if not count then
    answers[#answers + 1] = false
  elseif stamp == known_stamp then
    answers[#answers + 1] = {stamp}
  else
    drop_stale_labels(board, stamp)
    local spans = spans_of(board, count, tonumber(limit), side, anchor)
    answers[#answers + 1] = {stamp, count, page_of(board, spans)}
  end
end
return answers
