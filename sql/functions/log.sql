-- `words` with each mention of `name`, in any case, taken out.
CREATE OR REPLACE FUNCTION without_name(words text, name text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    -- The prefix ***= makes the rest of a pattern plain text.
    SELECT regexp_replace(words, '***=' || name, '[deleted]', 'gi')
$$;

-- A deleted player's rows stay in the log, with no name or id in them. As a trigger, this also
-- covers a deletion by a process of an earlier release.
CREATE OR REPLACE FUNCTION forget_in_log() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    mention text;
BEGIN
    FOR mention IN
        SELECT said
        FROM moderation_log l, unnest(ARRAY[
            OLD.name, OLD.id::text, l.win_id::text, l.before ->> 'name', l.after ->> 'name']) said
        WHERE l.player_id = OLD.id AND said IS NOT NULL
        GROUP BY said ORDER BY length(said) DESC
    LOOP
        UPDATE moderation_log SET reason = without_name(reason, mention)
        WHERE player_id = OLD.id AND reason <> without_name(reason, mention);
    END LOOP;
    UPDATE moderation_log
    SET player_id = NULL, win_id = NULL, before = before - 'name', after = after - 'name'
    WHERE player_id = OLD.id;
    RETURN OLD;
END $$;

CREATE OR REPLACE TRIGGER forget_in_log BEFORE DELETE ON players
FOR EACH ROW EXECUTE FUNCTION forget_in_log();
