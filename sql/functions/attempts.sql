-- Store a save, unless another device or a win got there first.
-- The outcome is saved, repeated, stale, banned or no_player.
CREATE OR REPLACE FUNCTION save_attempt(
    player uuid, of_game text, of_day date, seen_revision bigint, new_moves bytea,
    new_move_count integer, clock_ms bigint, received_at timestamptz,
    OUT outcome text, OUT revision bigint, OUT finished boolean, OUT started_at timestamptz,
    OUT saved_at timestamptz
) LANGUAGE plpgsql AS $$
DECLARE
    is_banned boolean;
BEGIN
    SELECT p.banned INTO is_banned FROM players p WHERE p.id = player FOR NO KEY UPDATE;
    IF NOT FOUND OR is_banned THEN
        outcome := CASE WHEN is_banned THEN 'banned' ELSE 'no_player' END;
        RETURN;
    END IF;

    IF seen_revision = 0 THEN
        INSERT INTO attempts AS a (player_id, game, day, status, revision, moves, move_count,
            started_at, first_save_ms, saved_at)
        VALUES (player, of_game, of_day, 'playing', 1, new_moves, new_move_count,
            received_at, clock_ms, received_at)
        ON CONFLICT DO NOTHING
        RETURNING 'saved', a.revision, false, a.started_at, a.saved_at
        INTO outcome, revision, finished, started_at, saved_at;
    ELSE
        UPDATE attempts a SET status = 'playing', revision = a.revision + 1, moves = new_moves,
            move_count = new_move_count, first_save_ms = coalesce(a.first_save_ms, clock_ms),
            saved_at = received_at
        WHERE a.player_id = player AND a.game = of_game AND a.day = of_day
            AND a.revision = seen_revision
        RETURNING 'saved', a.revision, false, a.started_at, a.saved_at
        INTO outcome, revision, finished, started_at, saved_at;
    END IF;
    IF FOUND THEN
        RETURN;
    END IF;

    -- A packed list of no moves is its format byte alone.
    SELECT 'repeated', a.revision, a.status = 'finished', a.started_at, a.saved_at
    INTO outcome, revision, finished, started_at, saved_at
    FROM attempts a WHERE a.player_id = player AND a.game = of_game AND a.day = of_day
        AND coalesce(a.moves = new_moves, length(new_moves) = 1);
    outcome := coalesce(outcome, 'stale');
END $$;

-- A new win ends the game, whether or not it was saved. As a trigger, this also covers the wins
-- that an earlier release's processes store during an upgrade.
CREATE OR REPLACE FUNCTION finish_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO attempts AS a (player_id, game, day, status, revision, started_at, saved_at)
    VALUES (NEW.player_id, NEW.game, NEW.day, 'finished', 1, NEW.submitted_at, NEW.submitted_at)
    ON CONFLICT (player_id, game, day) DO UPDATE SET status = 'finished',
        revision = a.revision + 1, moves = NULL, move_count = 0, saved_at = excluded.saved_at;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER finish_attempt AFTER INSERT ON wins
FOR EACH ROW EXECUTE FUNCTION finish_attempt();

CREATE OR REPLACE FUNCTION count_attempt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO attempt_counts AS c (game, day, process, started)
    VALUES (coalesce(NEW.game, OLD.game), coalesce(NEW.day, OLD.day), pg_backend_pid(),
        CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END)
    ON CONFLICT (day, game, process) DO UPDATE SET started = c.started + excluded.started;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER count_attempt AFTER INSERT OR DELETE ON attempts
FOR EACH ROW EXECUTE FUNCTION count_attempt();
