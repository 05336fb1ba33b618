-- ARGV: each board's standings and labels, if it has any; then, for each rank that is wanted, a
-- board's number, a player and the seconds to keep that board.
-- Answers each of those ranks (0 if absent) with its board's size, or false where not whole.
local boards, has_room = #KEYS / KEYS_OF_A_BOARD, nil
for number = 1, boards do
  local board, standings, labels = board_at(number), ARGV[2 * number - 1], ARGV[2 * number]
  if standings ~= '' then put(board, standings) end
  if labels ~= '' then
    if has_room == nil then has_room = has_room_for_labels() end
    if has_room then keep_labels(board, labels) end
  end
end

local run, counts, answers = nil, {}, {}
for at = 2 * boards + 1, #ARGV, 3 do
  local number = tonumber(ARGV[at])
  local board = board_at(number)
  run = run or this_run()
  local count = counts[number] or whole(board, run, ARGV[at + 2])
  counts[number] = count
  answers[#answers + 1] = count and {(ahead_of(board, ARGV[at + 1]) or -1) + 1, count} or false
end
return answers
