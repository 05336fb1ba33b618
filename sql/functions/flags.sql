-- The flags of a new win that depend on stored rows. Call it with the player's lock, just before
-- the win is inserted.
-- Null while another transaction is storing the first win with the same moves: ask again later.
CREATE OR REPLACE FUNCTION stored_flags(win wins) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    clock_ahead CONSTANT integer := 8;
    unwitnessed CONSTANT integer := 16;
    copied CONSTANT integer := 32;
    -- As CLOCK_SLACK_MS in service/flags/raising.py.
    slack_ms CONSTANT integer := 30000;
    flags integer;
BEGIN
    SELECT CASE WHEN win.time_ms - a.first_save_ms
        > 1000 * extract(epoch FROM win.submitted_at - a.started_at) + slack_ms
        THEN clock_ahead ELSE 0 END
    INTO flags
    FROM attempts a WHERE a.player_id = win.player_id AND a.day = win.day AND a.game = win.game
        AND a.first_save_ms IS NOT NULL;
    IF NOT FOUND THEN
        flags := unwitnessed;
    END IF;

    -- Of two copies sent at once, one gets the lock, and the other sees it once it has committed.
    IF pg_try_advisory_xact_lock(hashtextextended(encode(win.steps_hash, 'hex'), 0)) THEN
        RETURN flags | CASE WHEN first_copy(win) IS NULL THEN 0 ELSE copied END;
    ELSIF first_copy(win) IS NOT NULL THEN
        RETURN flags | copied;
    END IF;
    RETURN NULL;
END $$;

-- The sequence of the first win with the same standing moves, unless that is the player's own.
CREATE OR REPLACE FUNCTION first_copy(win wins) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT CASE WHEN w.player_id <> win.player_id THEN w.sequence ELSE NULL END FROM wins w
        WHERE w.day = win.day AND w.game = win.game AND w.steps_hash = win.steps_hash
            -- Always true: it lets the query use the index wins_by_steps.
            AND w.move_count > 0
        ORDER BY w.sequence LIMIT 1);
END $$;

-- The names of the flags in `bits`, as service/flags/names.py numbers them.
CREATE OR REPLACE FUNCTION flag_names(bits integer) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(
        SELECT name
        FROM unnest(ARRAY['too_fast', 'burst', 'even_pace', 'clock_ahead', 'unwitnessed', 'copied',
            'under_par', 'hinted']) WITH ORDINALITY AS flag (name, number)
        WHERE bits & (1 << number::int - 1) <> 0 ORDER BY number)
$$;
