-- A player's game of a daily. Everyone who has saved or won that daily has one row, for good.
-- Whoever changes it locks the player's row first.
CREATE TABLE attempts (
    player_id     uuid NOT NULL,
    game          text NOT NULL,
    day           date NOT NULL,
    -- Only a game that is being played has moves. An expired one was left for too long.
    status        text NOT NULL CHECK (status IN ('playing', 'finished', 'expired')),
    revision      bigint NOT NULL,
    moves         bytea,
    move_count    integer NOT NULL DEFAULT 0,
    -- The first save, or the first win if that came before any save.
    started_at    timestamptz NOT NULL,
    -- The game's clock at the first save. Null while the player has saved nothing.
    first_save_ms bigint,
    saved_at      timestamptz NOT NULL,
    -- A copy of the player's, since a banned player's attempts are not counted.
    banned        boolean NOT NULL DEFAULT false
-- The spare room lets a save rewrite its row on the same page, and leave the indexes alone.
) WITH (fillfactor = 80);

-- Wins wait from here to the commit, so that none is left without its attempt.
LOCK wins IN SHARE MODE;
INSERT INTO attempts (player_id, game, day, status, revision, started_at, saved_at, banned)
SELECT player_id, game, day, 'finished', count(*), min(submitted_at), max(submitted_at), banned
FROM wins JOIN players ON players.id = player_id GROUP BY player_id, game, day, banned;

ALTER TABLE attempts
    ADD PRIMARY KEY (player_id, day, game),
    ADD FOREIGN KEY (player_id) REFERENCES players ON DELETE CASCADE;
-- Every row meets the condition. Only queries of a whole day state it, so that no plan can walk
-- this index in search of one player.
CREATE INDEX attempts_by_day ON attempts (day, status) WHERE started_at IS NOT NULL;

-- The number of attempts at a daily is the sum of its rows here, which triggers keep.
-- Each Postgres process adds to a row of its own, so that no player waits for another.
CREATE TABLE attempt_counts (
    game    text NOT NULL,
    day     date NOT NULL,
    -- The process's id, or 0 for the row that the others are folded into.
    process integer NOT NULL,
    started bigint NOT NULL,
    PRIMARY KEY (day, game, process)
) WITH (fillfactor = 50);
CREATE INDEX ON attempt_counts (day) WHERE process <> 0;
INSERT INTO attempt_counts
SELECT game, day, 0, count(*) FROM attempts WHERE NOT banned GROUP BY game, day;

-- Codes that sign a second device in.
CREATE TABLE codes (
    hash       bytea PRIMARY KEY,
    player_id  uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    sequence   bigint GENERATED ALWAYS AS IDENTITY,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON codes (player_id);
CREATE INDEX ON codes (expires_at);

-- Whoever changes a club or its members locks the club's row, after any player's.
CREATE TABLE clubs (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name       text NOT NULL,
    invite     text NOT NULL UNIQUE,
    created_at timestamptz NOT NULL
);

CREATE TABLE club_members (
    club_id   uuid NOT NULL REFERENCES clubs ON DELETE CASCADE,
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    -- Who joined first. The longest-standing member is the owner.
    sequence  bigint GENERATED ALWAYS AS IDENTITY,
    joined_at timestamptz NOT NULL,
    PRIMARY KEY (player_id, club_id)
);
CREATE INDEX ON club_members (club_id, sequence) INCLUDE (player_id);
