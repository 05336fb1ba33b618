-- ARGV, for each read: a board's number, the seconds to keep that board, the stamp of the caller's
-- copy, a limit, a side and an anchor. The anchor is a place (3 x 8 bytes) or players (16 each).
-- Answers, for each: the stamp, the board's size and the entries as rank, score and member; only
-- the stamp if the caller's copy is current; false unless the board is whole.
local ARGUMENTS, PLAYER_BYTES = 6, 16

local function entries_between(board, first, stop)
  if first >= stop then return '' end
  local found, entries = redis.call('ZRANGE', board.order, first, stop - 1, 'WITHSCORES'), {}
  for number = 1, #found / 2 do
    local member, score = found[2 * number - 1], -found[2 * number]
    entries[number] = struct.pack('>i8i8c0', first + number, score, member)
  end
  return table.concat(entries)
end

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

local function entries_in(board, count, limit, side, anchor)
  if side == 'top' then
    return entries_between(board, 0, limit)
  elseif side == 'only' then
    local entries = {}
    for at = 1, #anchor, PLAYER_BYTES do
      local ahead = ahead_of(board, string.sub(anchor, at, at + PLAYER_BYTES - 1))
      if ahead then entries[#entries + 1] = entries_between(board, ahead, ahead + 1) end
    end
    return table.concat(entries)
  elseif side == 'around' then
    local ahead = ahead_of(board, anchor)
    if not ahead then return '' end
    local first = math.max(0, math.min(ahead - math.floor(limit / 2), count - limit))
    return entries_between(board, first, first + limit)
  end
  local ahead = ahead_of_place(board, count, anchor)
  if side == 'from' then return entries_between(board, ahead, ahead + limit) end
  return entries_between(board, math.max(0, ahead - limit), ahead)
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
    answers[#answers + 1] = {stamp, count, entries_in(board, count, tonumber(limit), side, anchor)}
  end
end
return answers
