-- The flags of a new win that depend on stored rows: clock_ahead (8), unwitnessed (16) and
-- copied (32). Call it with the player's lock, just before the win is inserted.
-- Null while another transaction is storing the first win with the same moves: ask again later.
CREATE OR REPLACE FUNCTION stored_flags(win wins) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    slack_ms CONSTANT integer := 30000;
    flags integer;
BEGIN
    SELECT CASE WHEN win.time_ms - a.first_save_ms
        > 1000 * extract(epoch FROM win.submitted_at - a.started_at) + slack_ms THEN 8 ELSE 0 END
    INTO flags
    FROM attempts a WHERE a.player_id = win.player_id AND a.day = win.day AND a.game = win.game
        AND a.first_save_ms IS NOT NULL;
    flags := coalesce(flags, 16);

    -- Of two copies sent at once, one gets the lock, and the other sees it once it has committed.
    IF pg_try_advisory_xact_lock(hashtextextended(encode(win.steps_hash, 'hex'), 0)) THEN
        RETURN flags | CASE WHEN first_copy(win) IS NULL THEN 0 ELSE 32 END;
    END IF;
    RETURN flags | CASE WHEN first_copy(win) IS NOT NULL THEN 32 END;
END $$;

-- The sequence of the first win by another player with the same standing moves.
CREATE OR REPLACE FUNCTION first_copy(win wins) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT w.sequence FROM wins w
        WHERE w.day = win.day AND w.game = win.game AND w.steps_hash = win.steps_hash
            AND w.move_count > 0 AND w.player_id <> win.player_id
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
