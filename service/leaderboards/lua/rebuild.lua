-- ARGV: a step, the builder's token, seconds to keep the board, 1 if it is open, then the step's
-- own argument. Answers 'ok', 'taken' when the board is not the builder's to build, or 'no_room'.
-- A builder listens on the channel of its token, so its hold ends the moment that it stops.
local board, step, token, seconds = board_at(1), ARGV[1], ARGV[2], ARGV[3]
local run = this_run()
local building, build = unpack(redis.call('HMGET', board.players, 'building', 'build'))

-- Closed boards may fill half of the memory, so that they never push an open one out.
local function is_half_full()
  local info = redis.call('INFO', 'memory')
  local most = tonumber(string.match(info, '\nmaxmemory:(%d+)')) or 0
  return most > 0 and tonumber(string.match(info, 'used_memory:(%d+)')) > most / 2
end

if step == 'begin' then
  if whole(board, run, ARGV[5]) then return 'taken' end
  if building == run and redis.call('PUBSUB', 'NUMSUB', 'winnable:builder:' .. build)[2] > 0 then
    return 'taken'
  end
elseif building ~= run or build ~= token then
  return 'taken'
end

if step ~= 'finish' and ARGV[4] ~= '1' and is_half_full() then
  redis.call('UNLINK', board.order, board.players)
  return 'no_room'
elseif step == 'begin' then
  redis.call('UNLINK', board.order, board.players)
  redis.call('HSET', board.players, 'building', run, 'build', token, 'count', 0, 'changes', 0)
elseif step == 'add' then
  put(board, ARGV[5])
else
  redis.call('HDEL', board.players, 'building')
  redis.call('HSET', board.players, 'whole', run)
end
keep_for(board, seconds)
return 'ok'
