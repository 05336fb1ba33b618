-- Stores whole saves, and counts who has started each daily. service/attempts is the caller.

-- Store a `_VerifiedSave`, unless another device or a win got there first.
-- The outcome is saved, repeated, stale, or a refusal of lock_for_write.
CREATE OR REPLACE FUNCTION save_attempt(given jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    player uuid := given ->> 'player_id';
    of_game text := given ->> 'game';
    of_day date := given ->> 'day';
    seen_revision bigint := given ->> 'revision';
    new_moves bytea := decode(given ->> 'moves', 'base64');
    new_move_count integer := given ->> 'move_count';
    clock_ms bigint := given ->> 'time_ms';
    new_hints integer := coalesce((given ->> 'hints')::integer, 0);
    received_at timestamptz := given ->> 'saved_at';
    refusal text;
    outcome text := 'saved';
    stored record;
BEGIN
    refusal := (lock_for_write(player)).refusal;
    IF refusal IS NOT NULL THEN
        RETURN jsonb_build_object('outcome', refusal);
    END IF;

    IF seen_revision = 0 THEN
        INSERT INTO attempts AS a (player_id, game, day, status, revision, moves, move_count,
            hints, started_at, first_save_ms, saved_at)
        VALUES (player, of_game, of_day, 'playing', 1, new_moves, new_move_count, new_hints,
            received_at, clock_ms, received_at)
        ON CONFLICT DO NOTHING
        RETURNING a.revision, a.status, a.hints, a.started_at, a.saved_at INTO stored;
    ELSE
        UPDATE attempts a SET status = 'playing', revision = seen_revision + 1, appends = 0,
            moves = new_moves, progress = NULL, move_count = new_move_count,
            first_save_ms = coalesce(a.first_save_ms, clock_ms),
            hints = greatest(a.hints, new_hints), saved_at = received_at, changed_at = now()
        WHERE a.player_id = player AND a.day = of_day AND a.game = of_game
            AND a.revision + a.appends = seen_revision
        RETURNING a.revision, a.status, a.hints, a.started_at, a.saved_at INTO stored;
    END IF;

    IF NOT FOUND THEN
        -- The hints were taken, whichever game is kept.
        UPDATE attempts a SET hints = new_hints
        WHERE a.player_id = player AND a.day = of_day AND a.game = of_game AND a.hints < new_hints;
        -- A packed list of no moves is its format byte alone.
        SELECT a.revision + a.appends AS revision, a.status, a.hints, a.started_at, a.saved_at,
            a.progress IS NULL AND coalesce(a.moves = new_moves, length(new_moves) = 1) AS same_moves
        INTO stored
        FROM attempts a WHERE a.player_id = player AND a.day = of_day AND a.game = of_game;
        outcome := CASE WHEN stored.same_moves THEN 'repeated' ELSE 'stale' END;
    END IF;
    RETURN jsonb_build_object(
        'outcome', outcome,
        'game', of_game,
        'day', of_day,
        'revision', coalesce(stored.revision, 0),
        'finished', stored.status = 'finished',
        'hints', stored.hints,
        'started_at', stored.started_at,
        'saved_at', stored.saved_at);
END $$;

-- Answers one row for each save of an array, in order.
CREATE OR REPLACE FUNCTION save_attempts(batch jsonb) RETURNS TABLE (result jsonb)
-- The answers' instants are written in UTC, whatever the server's zone.
LANGUAGE plpgsql SET timezone = 'UTC'
-- As in add_wins. With a plan from an empty table, the 2,500th player's save takes 200 µs, not 50.
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    FOR number IN 0 .. jsonb_array_length(batch) - 1 LOOP
        result := save_attempt(batch -> number);
        RETURN NEXT;
    END LOOP;
END $$;

-- A new win ends the game, whether or not it was saved.
CREATE OR REPLACE FUNCTION finish_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO attempts AS a (player_id, game, day, status, revision, hints, started_at, saved_at)
    SELECT player_id, game, day, 'finished', 1, max(hints), min(submitted_at), max(submitted_at)
    FROM new_wins GROUP BY player_id, game, day
    ON CONFLICT (player_id, day, game) DO UPDATE SET status = 'finished',
        revision = a.revision + a.appends + 1, appends = 0, moves = NULL, progress = NULL,
        move_count = 0, hints = greatest(a.hints, excluded.hints), saved_at = excluded.saved_at,
        changed_at = now();
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER finish_attempt AFTER INSERT ON wins
REFERENCING NEW TABLE AS new_wins FOR EACH STATEMENT EXECUTE FUNCTION finish_attempt();

CREATE OR REPLACE FUNCTION count_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- NEW is null in a deletion, and OLD in an insertion.
    INSERT INTO attempt_counts AS c (game, day, process, started)
    VALUES (coalesce(NEW.game, OLD.game), coalesce(NEW.day, OLD.day), pg_backend_pid(),
        (NEW.banned IS FALSE)::int - (OLD.banned IS FALSE)::int)
    ON CONFLICT (day, game, process) DO UPDATE SET started = c.started + excluded.started;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER count_attempt AFTER INSERT OR DELETE OR UPDATE OF banned ON attempts
FOR EACH ROW EXECUTE FUNCTION count_attempt();
