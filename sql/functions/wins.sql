-- Stores verified wins with their standings. service/wins/storing.py is the caller.
-- A win comes in as a `VerifiedWin`. Both it and its result are JSON.

-- A UUID of version 7, which begins with the time. A wholly random one would make each win read
-- another page of the index of ids, and write all of that page to the log.
CREATE OR REPLACE FUNCTION new_win_id() RETURNS uuid LANGUAGE sql AS $$
    SELECT (lpad(to_hex((1000 * extract(epoch FROM now()))::bigint), 12, '0') || '7'
        || substr(gen_random_uuid()::text, 16))::uuid
$$;

-- Take the locks for a batch, and answer what the stored rows say of each of its wins, in order.
CREATE OR REPLACE FUNCTION facts_of_wins(batch jsonb) RETURNS TABLE (
    number integer, refusal text, player_name text, has_steps_lock boolean,
    -- Of the player's earlier wins of the daily.
    win_count bigint, same_win bigint, same_moves_voided boolean, any_ranked boolean,
    any_assisted boolean,
    -- Of their attempt. The clock is null if they never saved it.
    hints integer, clock_ms numeric,
    -- Whether another player first sent the standing moves. Null if nobody has sent them.
    copied boolean
) LANGUAGE plpgsql AS $$
DECLARE
    player record;
    refusals text[];
    names text[];
    steps_locks boolean[];
BEGIN
    FOR at IN 1 .. jsonb_array_length(batch) LOOP
        player := lock_for_write((batch -> at - 1 ->> 'player_id')::uuid);
        refusals[at] := player.refusal;
        names[at] := player.name;
        -- Of two copies sent at once, one gets the lock, and the other sees it once it has committed.
        steps_locks[at] := pg_try_advisory_xact_lock(
            hashtextextended(encode(decode(batch -> at - 1 ->> 'steps_hash', 'base64'), 'hex'), 0));
    END LOOP;

    RETURN QUERY
    SELECT at::integer, refusals[at], names[at], steps_locks[at], earlier.*, attempt.*, (
        SELECT first.player_id IS DISTINCT FROM sender
        FROM first_with_moves(of_game, of_day, decode(steps, 'base64')) first)
    FROM ROWS FROM (jsonb_to_recordset(batch) AS (
        player_id uuid, game text, day date, submitted_at timestamptz, moves_hash text, steps_hash text
    )) WITH ORDINALITY AS sent (sender, of_game, of_day, sent_at, timed_moves, steps, at)
    CROSS JOIN LATERAL (
        SELECT count(*), min(sequence) FILTER (WHERE moves_hash = decode(timed_moves, 'base64')),
            bool_or(status = 'void' AND steps_hash = decode(steps, 'base64')),
            bool_or(status = 'ranked'), bool_or(unheld_status = 'assisted')
        FROM wins WHERE player_id = sender AND game = of_game AND day = of_day) earlier
    LEFT JOIN LATERAL (
        SELECT a.hints, a.first_save_ms + 1000 * extract(epoch FROM sent_at - a.started_at)
        FROM attempts a WHERE player_id = sender AND day = of_day AND game = of_game
        LIMIT 1) attempt ON true
    ORDER BY at;
END $$;

-- Make a win's row, with its `facts_of_wins`. A refused win is left with no id.
-- The outcome is stored, repeated, not_better, too_many, locked, or a refusal of lock_for_write.
-- `new_steps` has the steps_hash of each win of the batch that is about to be stored.
CREATE OR REPLACE FUNCTION check_win(
    given jsonb, facts record, new_steps bytea[], OUT win wins, OUT result jsonb
) LANGUAGE plpgsql AS $$
DECLARE
    -- Both count one player's wins of one daily.
    only_better_after CONSTANT integer := 100;
    max_wins CONSTANT integer := 200;
    terms jsonb;
BEGIN
    win.player_id := given ->> 'player_id';
    win.game := given ->> 'game';
    win.day := given ->> 'day';
    win.score := given ->> 'score';
    win.move_count := given ->> 'move_count';
    win.time_ms := given ->> 'time_ms';
    win.submitted_at := given ->> 'submitted_at';
    win.moves := decode(given ->> 'moves', 'base64');
    win.moves_hash := decode(given ->> 'moves_hash', 'base64');
    win.steps_hash := decode(given ->> 'steps_hash', 'base64');

    IF facts.refusal IS NOT NULL THEN
        result := jsonb_build_object('outcome', facts.refusal);
        RETURN;
    ELSIF facts.same_win IS NOT NULL THEN
        SELECT w.id, w.status, w.submitted_at, w.sequence
        INTO win.id, win.status, win.submitted_at, win.sequence
        FROM wins w WHERE w.sequence = facts.same_win;
    ELSIF facts.copied IS NULL AND (NOT facts.has_steps_lock OR win.steps_hash = ANY (new_steps)) THEN
        -- The first win with these moves may be about to be stored.
        result := jsonb_build_object('outcome', 'locked');
        RETURN;
    ELSE
        win.hints := greatest((given ->> 'hints')::int, facts.hints);
        win.flags := (given ->> 'flags')::int
            | flag_if('copied', facts.copied)
            | flag_if('repeats_void', facts.same_moves_voided)
            | flag_if('hinted', win.hints > 0)
            | flag_if('unwitnessed', facts.clock_ms IS NULL)
            | flag_if('clock_ahead', win.time_ms > facts.clock_ms + (given ->> 'slack_ms')::int);
        IF (given ->> 'is_late')::boolean THEN
            win.flags := win.flags | flag_if('published', is_published(win));
        END IF;

        -- service/wins/status.py has said what follows from them, as `Terms`.
        terms := given -> CASE WHEN win.hints > (given ->> 'free_hints')::int OR facts.any_assisted
            THEN 'assisted_terms' ELSE 'terms' END;
        win.unheld_status := terms ->> 'unheld_status';
        win.held_for := win.flags & (terms ->> 'holding_flags')::int;
        win.status := CASE WHEN win.held_for = 0 THEN win.unheld_status ELSE 'held' END;

        IF facts.win_count >= max_wins THEN
            result := jsonb_build_object('outcome', 'too_many', 'limit', max_wins);
            RETURN;
        ELSIF facts.win_count >= only_better_after THEN
            PERFORM FROM wins w
            WHERE w.player_id = win.player_id AND w.game = win.game AND w.day = win.day
                AND w.status IN ('ranked', win.status)
                AND (w.score > win.score OR w.score = win.score AND w.time_ms <= win.time_ms);
            IF FOUND THEN
                result := jsonb_build_object('outcome', 'not_better', 'limit', only_better_after);
                RETURN;
            END IF;
        END IF;

        win.id := new_win_id();
        win.sequence := nextval('wins_sequence_seq');
    END IF;

    result := jsonb_build_object(
        'outcome', CASE WHEN facts.same_win IS NULL THEN 'stored' ELSE 'repeated' END,
        'id', win.id,
        'player_name', facts.player_name,
        'status', win.status,
        'submitted_at', win.submitted_at);
END $$;

-- Answers one row for each win of an array, in order. Each table is written once for them all,
-- since to begin a write costs more than to add a row to it.
-- The settings hold in all that it calls. Each query there is an index look-up, and must stay one
-- even if it was planned while its table was empty: by the 2,500th win, a win would take 6.1 ms
-- of Postgres's time in place of 0.5.
CREATE OR REPLACE FUNCTION add_wins(batch jsonb) RETURNS TABLE (result jsonb, change change)
LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    facts record;
    checked record;
    win wins;
    results jsonb[];
    senders uuid[];
    new_wins wins[];
    new_steps bytea[];
    -- Side by side: the wins whose player is on the day's board, by their numbers in the batch.
    numbers integer[];
    sequences bigint[];
    of_players uuid[];
    of_games text[];
    of_days date[];
    owed outbox[];
    -- The games whose boards in Redis lack a change.
    behind text[];
BEGIN
    FOR facts IN SELECT * FROM facts_of_wins(batch) LOOP
        -- A player's second win must see their first, so it waits for the next batch.
        IF (batch -> facts.number - 1 ->> 'player_id')::uuid = ANY (senders) THEN
            results[facts.number] := '{"outcome": "locked"}';
            CONTINUE;
        END IF;
        checked := check_win(batch -> facts.number - 1, facts, new_steps);
        win := checked.win;
        results[facts.number] := checked.result;
        senders := array_append(senders, win.player_id);
        CONTINUE WHEN win.id IS NULL;
        IF checked.result ->> 'outcome' = 'stored' THEN
            new_wins := array_append(new_wins, win);
            new_steps := array_append(new_steps, win.steps_hash);
        END IF;
        -- Whoever is on the day's board has their standings sent to Redis, which answers their
        -- rank. That includes a retry, whose first try may have died before it got so far.
        IF win.status = 'ranked' OR facts.any_ranked THEN
            numbers := array_append(numbers, facts.number);
            sequences := array_append(sequences, win.sequence);
            of_players := array_append(of_players, win.player_id);
            of_games := array_append(of_games, win.game);
            of_days := array_append(of_days, win.day);
        END IF;
    END LOOP;

    INSERT INTO wins (sequence, id, player_id, game, day, status, unheld_status, held_for, flags,
        hints, score, move_count, time_ms, submitted_at, moves, moves_hash, steps_hash)
    OVERRIDING SYSTEM VALUE
    SELECT sequence, id, player_id, game, day, status, unheld_status, held_for, flags,
        hints, score, move_count, time_ms, submitted_at, moves, moves_hash, steps_hash
    FROM unnest(new_wins);
    owed := ARRAY(SELECT recount(of_players, of_games, of_days));
    behind := ARRAY(
        SELECT name FROM (SELECT DISTINCT unnest(of_games)) games (name)
        WHERE (SELECT true FROM outbox WHERE overdue AND game = name LIMIT 1));

    RETURN QUERY
    SELECT answer.result || jsonb_build_object(
        'best', mine.is_best IS TRUE, 'redis_is_behind', (mine.game = ANY (behind)) IS TRUE),
        mine.change
    FROM unnest(results) WITH ORDINALITY AS answer (result, number) LEFT JOIN (
        SELECT numbers[at] AS number, o.game, change_of(o) AS change,
            sequences[at] = (
                SELECT s.sequence FROM standings s WHERE s.player_id = o.player_id
                    AND s.game = o.game AND s.period = (periods_of(of_days[at]))[1]) AS is_best
        FROM unnest(owed) o, array_position(of_players, o.player_id) AS at) mine USING (number)
    ORDER BY number;
END $$;
