-- Keeps the standings in line with the wins.
-- Whoever calls a function that changes a player's standings holds that player's lock. That keeps
-- the versions of a standing in the order of their commits.
--
-- These replace the functions of the same names in 0002_standings.sql. The `change` type is there.

-- A day's four boards. The day comes first.
CREATE OR REPLACE FUNCTION periods_of(day date) RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY[
        to_char(day::timestamp, 'YYYY-MM-DD'), to_char(day::timestamp, 'IYYY-"W"IW'),
        to_char(day::timestamp, 'YYYY-MM'), 'all-time'
    ]
$$;

-- A standing as the Redis scripts read it.
CREATE OR REPLACE FUNCTION packed(s standings) RETURNS bytea LANGUAGE sql IMMUTABLE AS $$
    SELECT int8send(s.score) || int8send(s.version) || int8send(s.time_ms) || int8send(s.sequence)
        || int4send(s.win_count) || uuid_send(s.player_id)
$$;

-- The same for a player who is off the board: a standing that counts no win.
CREATE OR REPLACE FUNCTION packed_absence(player uuid, version bigint) RETURNS bytea
LANGUAGE sql IMMUTABLE AS $$
    SELECT int8send(0) || int8send(version) || int8send(0) || int8send(0)
        || int4send(0) || uuid_send(player)
$$;

-- What an outbox row asks Redis to hold: the player's standings as they are now.
CREATE OR REPLACE FUNCTION change_of(o outbox) RETURNS change LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (o.id, o.game::text, o.periods, ARRAY(
        SELECT coalesce(
            (SELECT packed(s) FROM standings s
             WHERE s.player_id = o.player_id AND s.game = o.game AND s.period = p.period),
            packed_absence(o.player_id, o.id))
        FROM unnest(o.periods) AS p (period)
    ));
END $$;

-- Bring a player's four standings in line with their best ranked win of one daily.
-- Answers the outbox row that tells Redis.
CREATE OR REPLACE FUNCTION recount_day(player uuid, of_game text, of_day date) RETURNS outbox
LANGUAGE plpgsql SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    boards text[] := periods_of(of_day);
    owed outbox;
    best record;
    was standings;
BEGIN
    INSERT INTO outbox (player_id, game, periods) VALUES (player, of_game, boards)
    RETURNING * INTO owed;

    SELECT w.score, w.time_ms, w.sequence INTO best
    FROM wins w
    WHERE w.player_id = player AND w.game = of_game AND w.day = of_day AND w.status = 'ranked'
        AND NOT (SELECT banned FROM players WHERE id = player)
    ORDER BY w.score DESC, w.time_ms, w.sequence LIMIT 1;

    SELECT * INTO was FROM standings s
    WHERE s.player_id = player AND s.game = of_game AND s.period = boards[1];
    IF best.sequence IS NOT DISTINCT FROM was.sequence THEN
        RETURN owed;
    END IF;

    -- Adding the difference costs a ten-year player no more than a new one.
    -- A negative score counts as 0 on the boards that add days up.
    INSERT INTO standings AS s
    SELECT player, of_game, period,
        CASE WHEN period = boards[1] THEN coalesce(best.score, 0) - coalesce(was.score, 0)
             ELSE greatest(best.score, 0) - greatest(was.score, 0) END,
        coalesce(best.time_ms, 0) - coalesce(was.time_ms, 0),
        coalesce(best.sequence, 0),
        (best.sequence IS NOT NULL)::int - (was.sequence IS NOT NULL)::int,
        owed.id
    FROM unnest(boards) AS period
    ON CONFLICT (player_id, game, period) DO UPDATE SET
        score = s.score + excluded.score,
        time_ms = s.time_ms + excluded.time_ms,
        sequence = CASE WHEN s.period = boards[1] THEN excluded.sequence
                        ELSE greatest(s.sequence, excluded.sequence) END,
        win_count = s.win_count + excluded.win_count,
        version = excluded.version;

    -- The day lost its win or went back to an earlier one, so the latest must be found again.
    IF coalesce(best.sequence, 0) < was.sequence THEN
        DELETE FROM standings s
        WHERE s.player_id = player AND s.game = of_game AND s.period = ANY (boards)
            AND s.win_count = 0;
        UPDATE standings s SET sequence = (
            SELECT max(d.sequence) FROM standings d
            WHERE d.player_id = player AND d.game = of_game
                AND CASE WHEN d.period LIKE '____-__-__'
                         THEN s.period = ANY (periods_of(d.period::date)) END
        )
        WHERE s.player_id = player AND s.game = of_game AND s.period = ANY (boards[2:])
            AND s.sequence = was.sequence;
    END IF;
    RETURN owed;
END $$;

-- Bring all of a player's standings in line with their wins, in one pass over them.
-- Answers the ids of the outbox rows that tell Redis, one for each game that changed.
CREATE OR REPLACE FUNCTION recount_player(player uuid) RETURNS SETOF bigint
LANGUAGE sql SET enable_seqscan = off SET jit = off AS $$
    WITH best AS (
        SELECT DISTINCT ON (game, day) game, day, score, time_ms, sequence FROM wins
        WHERE player_id = player AND status = 'ranked'
            AND NOT (SELECT banned FROM players WHERE id = player)
        ORDER BY game, day, score DESC, time_ms, sequence
    ), earned AS (
        SELECT game COLLATE "C", period COLLATE "C",
            sum(CASE WHEN number = 1 THEN score ELSE greatest(score, 0) END) AS score,
            sum(time_ms) AS time_ms, max(sequence) AS sequence, count(*) AS win_count
        FROM best, unnest(periods_of(day)) WITH ORDINALITY AS board (period, number)
        GROUP BY 1, 2
    ), changed AS (
        -- A standing that is stored but not earned has nulls here.
        SELECT game, period, earned.score, earned.time_ms, earned.sequence, earned.win_count
        FROM earned FULL JOIN (SELECT * FROM standings WHERE player_id = player) stored
            USING (game, period)
        WHERE (earned.score, earned.time_ms, earned.sequence, earned.win_count)
            IS DISTINCT FROM (stored.score, stored.time_ms, stored.sequence, stored.win_count)
    ), owed AS (
        INSERT INTO outbox (player_id, game, periods)
        SELECT player, game, array_agg(period) FROM changed GROUP BY game
        RETURNING id, game
    ), removed AS (
        DELETE FROM standings WHERE player_id = player
            AND (SELECT (game, period) IN (SELECT game, period FROM changed WHERE score IS NULL))
    ), written AS (
        INSERT INTO standings
        SELECT player, game, period, score, time_ms, sequence, win_count, owed.id
        FROM changed JOIN owed USING (game) WHERE score IS NOT NULL
        ON CONFLICT (player_id, game, period) DO UPDATE SET
            score = excluded.score,
            time_ms = excluded.time_ms,
            sequence = excluded.sequence,
            win_count = excluded.win_count,
            version = excluded.version
    )
    SELECT id FROM owed
$$;
