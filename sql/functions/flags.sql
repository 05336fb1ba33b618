-- The flags of a new win that depend on stored rows: clock_ahead (8), unwitnessed (16) and
-- copied (32). Call it with the player's lock, just before the win is inserted.
--
-- It may wait for another transaction that is storing the same moves. So a transaction that stores
-- several wins must take all its players' locks first, and the wins in the order of steps_hash.
CREATE OR REPLACE FUNCTION stored_flags(
    player uuid, of_game text, of_day date, new_time_ms integer, received_at timestamptz,
    new_steps_hash bytea
) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    flags integer;
BEGIN
    SELECT CASE WHEN new_time_ms - a.first_save_ms
        > 1000 * extract(epoch FROM received_at - a.started_at) + 30000 THEN 8 ELSE 0 END
    INTO flags
    FROM attempts a WHERE a.player_id = player AND a.game = of_game AND a.day = of_day
        AND a.first_save_ms IS NOT NULL;
    flags := coalesce(flags, 16);

    -- Of two copies sent at once, the second waits here until the first has committed.
    PERFORM pg_advisory_xact_lock(hashtextextended(encode(new_steps_hash, 'hex'), 0));
    PERFORM FROM wins w
    WHERE w.day = of_day AND w.game = of_game AND w.steps_hash = new_steps_hash
        AND w.move_count > 0 AND w.player_id <> player
    ORDER BY w.sequence LIMIT 1;
    RETURN flags | CASE WHEN FOUND THEN 32 ELSE 0 END;
END $$;
