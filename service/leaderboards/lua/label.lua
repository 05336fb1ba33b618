-- ARGV: the labels for each board. Answers 1, or 0 if there is no room.
if not has_room_for_labels() then return 0 end

for number, given in ipairs(ARGV) do
  if given ~= '' then keep_labels(board_at(number), given) end
end
return 1
