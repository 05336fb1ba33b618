CREATE TABLE staff_keys (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name       text NOT NULL,
    role       text NOT NULL CHECK (role IN ('read', 'support', 'owner')),
    hash       bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL,
    revoked_at timestamptz
);
CREATE UNIQUE INDEX ON staff_keys (name) WHERE revoked_at IS NULL;

-- The one log of what staff did. A row outlives its player: see functions/log.sql.
ALTER TABLE moderation_log
    ADD actor  text NOT NULL DEFAULT 'cli',
    ADD reason text,
    ADD before jsonb,
    ADD after  jsonb,
    ALTER player_id DROP NOT NULL,
    DROP CONSTRAINT moderation_log_player_id_fkey,
    ADD FOREIGN KEY (player_id) REFERENCES players ON DELETE SET NULL;

ALTER TABLE players ADD name_locked boolean NOT NULL DEFAULT false;
CREATE INDEX players_by_name ON players ((lower(upper(name))) COLLATE "C", id);
CREATE INDEX players_by_age ON players (created_at, id);

-- Days that count for a streak with no win. Ranges may overlap, and both ends count.
CREATE TABLE credited_days (
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    game      text NOT NULL,
    first_day date NOT NULL,
    last_day  date NOT NULL CHECK (last_day >= first_day),
    PRIMARY KEY (player_id, game, first_day, last_day)
);

-- One bit for each flag, as service/flags/names.py numbers them.
ALTER TABLE wins ADD flags smallint NOT NULL DEFAULT 0;
-- A win that is held already was too fast, unless it only repeats the moves of a voided one.
UPDATE wins w SET flags = 1
WHERE status = 'held' AND (time_ms < 200 * move_count OR NOT EXISTS (
    SELECT FROM wins v WHERE v.player_id = w.player_id AND v.status = 'void'
        AND (v.game, v.day, v.steps_hash) = (w.game, w.day, w.steps_hash)));

-- Every win meets the condition of these three. Only the queries that they serve state it, so that
-- no plan can walk one of them in search of one player's wins.
CREATE INDEX wins_by_steps ON wins (day, game, steps_hash, sequence) WHERE move_count > 0;
CREATE INDEX wins_newest ON wins (game, status, flags, sequence) WHERE time_ms >= 0;
CREATE INDEX wins_best ON wins (day, game, status, flags, (-score), time_ms, sequence)
INCLUDE (score) WHERE sequence > 0;

-- A report is settled once staff have approved or voided the win.
CREATE TABLE win_reports (
    win      bigint NOT NULL REFERENCES wins ON DELETE CASCADE,
    reporter uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    at       timestamptz NOT NULL,
    settled  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (win, reporter)
);
CREATE INDEX ON win_reports (reporter);
CREATE INDEX ON win_reports (win) WHERE NOT settled;

-- A report is settled once staff have dismissed it. A rename by staff deletes it.
CREATE TABLE name_reports (
    player_id uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    reporter  uuid NOT NULL REFERENCES players ON DELETE CASCADE,
    at        timestamptz NOT NULL,
    settled   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (player_id, reporter)
);
CREATE INDEX ON name_reports (reporter);
CREATE INDEX ON name_reports (player_id) WHERE NOT settled;

-- Counts of a busy day's players, kept so that a month's figures need not walk a month's wins.
CREATE TABLE day_counts (
    day              date NOT NULL,
    -- A game, or 'all'.
    game             text NOT NULL,
    started          integer NOT NULL,
    won              integer NOT NULL,
    new_players      integer NOT NULL,
    -- Of the new players, those who started the daily of one day, and of seven days, later.
    back_next_day    integer NOT NULL,
    back_next_week   integer NOT NULL,
    counted_at       timestamptz NOT NULL,
    PRIMARY KEY (day, game)
);
