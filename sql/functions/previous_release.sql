-- What the previous release's processes call. They run on this database during a rolling upgrade,
-- and through these their wins get today's caps and flags. They hold a win only for too_fast.

CREATE OR REPLACE FUNCTION restand(player uuid, of_game text, of_day date) RETURNS outbox
LANGUAGE plpgsql AS $$
BEGIN
    RETURN recount_day(player, of_game, of_day);
END $$;

CREATE OR REPLACE FUNCTION record_win(
    player uuid, of_game text, of_day date, new_status text, new_score integer,
    new_move_count integer, new_time_ms integer, received_at timestamptz, new_moves bytea,
    new_moves_hash bytea, new_steps_hash bytea, most_wins integer,
    OUT outcome text, OUT name text, OUT id uuid, OUT status text, OUT submitted_at timestamptz,
    OUT best boolean, OUT change change
) LANGUAGE plpgsql AS $$
DECLARE
    stored record;
BEGIN
    -- Those processes expect to wait for a lock: the player's, and the one in stored_flags.
    PERFORM FROM players p WHERE p.id = player FOR NO KEY UPDATE;
    PERFORM pg_advisory_xact_lock(hashtextextended(encode(new_steps_hash, 'hex'), 0));
    stored := store_win(jsonb_build_object(
        'player_id', player,
        'game', of_game,
        'day', of_day,
        'status', new_status,
        'score', new_score,
        'move_count', new_move_count,
        'time_ms', new_time_ms,
        'submitted_at', received_at,
        'moves', encode(new_moves, 'base64'),
        'moves_hash', encode(new_moves_hash, 'base64'),
        'steps_hash', encode(new_steps_hash, 'base64')));
    outcome := replace(stored.result ->> 'outcome', 'not_better', 'too_many');
    name := stored.result ->> 'player_name';
    id := stored.result ->> 'id';
    status := stored.result ->> 'status';
    submitted_at := stored.result ->> 'submitted_at';
    best := stored.result ->> 'best';
    change := stored.change;
END $$;
