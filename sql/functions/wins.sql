-- Stores verified wins with their standings. service/wins/ledger.py is the caller.
--
-- A win comes in as a `VerifiedWin` and its result goes out as a `StoredWin`, both in JSON. So a
-- field can be added while processes of the previous release, which leave it out, still run.

-- The outcome is stored, repeated, not_better, too_many, banned, no_player or locked.
CREATE OR REPLACE FUNCTION store_win(given jsonb, OUT result jsonb, OUT change change)
LANGUAGE plpgsql AS $$
DECLARE
    -- Both count one player's wins of one daily.
    only_better_after CONSTANT integer := 100;
    max_wins CONSTANT integer := 200;
    win wins;
    player record;
    earlier record;
    owed outbox;
    best boolean := false;
BEGIN
    win.player_id := given ->> 'player_id';
    win.game := given ->> 'game';
    win.day := given ->> 'day';
    win.status := given ->> 'status';
    win.score := given ->> 'score';
    win.move_count := given ->> 'move_count';
    win.time_ms := given ->> 'time_ms';
    win.submitted_at := given ->> 'submitted_at';
    win.moves := decode(given ->> 'moves', 'base64');
    win.moves_hash := decode(given ->> 'moves_hash', 'base64');
    win.steps_hash := decode(given ->> 'steps_hash', 'base64');

    -- A batch that never waits for a lock can neither deadlock nor be held up by one player.
    SELECT p.name, p.banned INTO player FROM players p WHERE p.id = win.player_id
    FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        PERFORM FROM players p WHERE p.id = win.player_id;
        result := jsonb_build_object('outcome', CASE WHEN FOUND THEN 'locked' ELSE 'no_player' END);
        RETURN;
    ELSIF player.banned THEN
        result := jsonb_build_object('outcome', 'banned');
        RETURN;
    END IF;

    SELECT count(*) AS wins,
        min(w.sequence) FILTER (WHERE w.moves_hash = win.moves_hash) AS same_win,
        bool_or(w.status = 'void' AND w.steps_hash = win.steps_hash) AS same_moves_voided
    INTO earlier
    FROM wins w WHERE w.player_id = win.player_id AND w.game = win.game AND w.day = win.day;

    IF earlier.same_win IS NOT NULL THEN
        SELECT w.id, w.status, w.submitted_at, w.sequence
        INTO win.id, win.status, win.submitted_at, win.sequence
        FROM wins w WHERE w.sequence = earlier.same_win;
    ELSE
        -- The previous release sends no flags. It holds a win only for too_fast, whose bit is 1.
        win.flags := coalesce((given ->> 'flags')::int, (win.status = 'held')::int)
            | stored_flags(win);
        IF win.flags IS NULL THEN
            -- Another transaction is storing the same moves.
            result := jsonb_build_object('outcome', 'locked');
            RETURN;
        END IF;
        IF win.status = 'ranked'
            AND (earlier.same_moves_voided OR win.flags & (given ->> 'holding_flags')::int <> 0)
        THEN
            win.status := 'held';
        END IF;

        IF earlier.wins >= max_wins THEN
            result := jsonb_build_object('outcome', 'too_many', 'limit', max_wins);
            RETURN;
        ELSIF earlier.wins >= only_better_after THEN
            PERFORM FROM wins w
            WHERE w.player_id = win.player_id AND w.game = win.game AND w.day = win.day
                AND w.status IN ('ranked', win.status)
                AND (-w.score, w.time_ms) <= (-win.score, win.time_ms);
            IF FOUND THEN
                result := jsonb_build_object('outcome', 'not_better', 'limit', only_better_after);
                RETURN;
            END IF;
        END IF;

        INSERT INTO wins AS w (player_id, game, day, status, score, move_count, time_ms,
            submitted_at, moves, moves_hash, steps_hash, flags)
        VALUES (win.player_id, win.game, win.day, win.status, win.score, win.move_count,
            win.time_ms, win.submitted_at, win.moves, win.moves_hash, win.steps_hash, win.flags)
        RETURNING w.id, w.sequence INTO win.id, win.sequence;
    END IF;

    -- A retry tells Redis again, in case the first try died before it got that far.
    IF win.status = 'ranked' THEN
        owed := recount_day(win.player_id, win.game, win.day);
        -- A statement of its own, or it would not see what the recount wrote.
        change := change_of(owed);
        best := earlier.wins = 0;
        IF NOT best THEN
            best := EXISTS (
                SELECT FROM standings s
                WHERE s.player_id = win.player_id AND s.game = win.game
                    AND s.period = change.periods[1] AND s.sequence = win.sequence);
        END IF;
    END IF;

    result := jsonb_build_object(
        'outcome', CASE WHEN earlier.same_win IS NULL THEN 'stored' ELSE 'repeated' END,
        'id', win.id,
        'player_name', player.name,
        'status', win.status,
        'submitted_at', win.submitted_at,
        'best', best);
END $$;

-- Answers one row for each win of an array, in order.
-- The settings hold in all that it calls. Each query there is an index look-up, and must stay one
-- even if it was planned while its table was empty.
CREATE OR REPLACE FUNCTION store_wins(batch jsonb) RETURNS TABLE (result jsonb, change change)
LANGUAGE plpgsql
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    stored record;
BEGIN
    FOR number IN 0 .. jsonb_array_length(batch) - 1 LOOP
        stored := store_win(batch -> number);
        result := stored.result;
        change := stored.change;
        RETURN NEXT;
    END LOOP;
END $$;
