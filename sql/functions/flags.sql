-- The flags that need stored rows. service/flags/names.py lists every flag, and numbers its bit.

-- In the order of their bits. Postgres needs the names to write the event of a held win.
CREATE OR REPLACE FUNCTION every_flag() RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY['too_fast', 'burst', 'even_pace', 'clock_ahead', 'unwitnessed', 'copied',
        'under_par', 'hinted', 'published', 'repeats_void']
$$;

CREATE OR REPLACE FUNCTION flag_names(bits integer) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(
        SELECT name FROM unnest(every_flag()) WITH ORDINALITY AS flag (name, number)
        WHERE bits & (1 << number::int - 1) <> 0 ORDER BY number)
$$;

-- The flag's bit if it is raised, and otherwise 0.
CREATE OR REPLACE FUNCTION flag_if(name text, raised boolean) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN raised THEN 1 << array_position(every_flag(), name) - 1 ELSE 0 END
$$;

-- The first win of the daily with the same standing moves, whatever its status.
-- It has no player if that player has been deleted.
CREATE OR REPLACE FUNCTION first_with_moves(of_game text, of_day date, moves_sent bytea)
RETURNS TABLE (sequence bigint, player_id uuid) LANGUAGE sql STABLE AS $$
    (SELECT sequence, player_id FROM wins
     WHERE steps_hash = moves_sent AND game = of_game AND day = of_day
     ORDER BY sequence LIMIT 1)
    UNION ALL
    (SELECT sequence, NULL FROM deleted_wins
     WHERE steps_hash = moves_sent AND game = of_game AND day = of_day
     ORDER BY sequence LIMIT 1)
    ORDER BY sequence LIMIT 1
$$;

CREATE OR REPLACE FUNCTION remember_deleted_wins() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deleted_wins
    SELECT steps_hash, game, day, min(sequence) FROM deleted GROUP BY steps_hash, game, day
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER remember_deleted_wins AFTER DELETE ON wins
REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION remember_deleted_wins();

-- Whether the win came after its daily's solution was published, and has that solution's moves.
CREATE OR REPLACE FUNCTION is_published(win wins) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM dailies d JOIN days USING (day) JOIN deals ON deals.id = d.deal_id
        WHERE d.game = win.game AND d.day = win.day AND ranked_until <= win.submitted_at
            AND substr(sha256(solution), 1, length(win.steps_hash)) = win.steps_hash);
END $$;
