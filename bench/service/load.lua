-- wrk's script. Arguments: a file of requests, one "PATH TOKEN TIME METHOD" a line, to send in turn;
-- a file with the body, in which TIME replaces any $; milliseconds to pause between requests; and
-- 1 to read the answers. The method is POST with a token and GET without, unless it is given.
local lines, sent, head, tail, pause, threads = {}, 0, nil, nil, 0, {}
wins, unranked = 0, 0

function setup(thread) threads[#threads + 1] = thread end

function init(arguments)
  for line in io.lines(arguments[1]) do lines[#lines + 1] = line end
  head, tail = io.open(arguments[2]):read('*a'):match('([^$]*)$?(.*)')
  pause = tonumber(arguments[3])
  if pause == 0 then delay = nil end
  if arguments[4] ~= '1' then response = nil end
  if #lines == 1 then
    local only = request()
    request = function() return only end
  end
end

function delay() return pause end

function request()
  local path, token, time, method = lines[sent % #lines + 1]:match('(%S+) ?(%S*) ?(%S*) ?(%S*)')
  sent = sent + 1
  if token == '' then return wrk.format('GET', path) end
  local body = method ~= 'GET' and head .. time .. tail or nil
  return wrk.format(method == '' and 'POST' or method, path, {Authorization = 'Bearer ' .. token}, body)
end

function response(status, headers, body)
  if status == 201 then
    wins = wins + 1
    if body:find('"rank":null', 1, true) then unranked = unranked + 1 end
  end
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "seconds": %f, "median": %f, "p90": %f, "p99": %f, "slowest": %f,'
      .. ' "refused": %d, "broken": %d, "wins": %d, "unranked": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(50) / 1e6,
    latency:percentile(90) / 1e6, latency:percentile(99) / 1e6, latency.max / 1e6, errors.status,
    errors.connect + errors.read + errors.write + errors.timeout,
    threads[1]:get('wins'), threads[1]:get('unranked')))
end
