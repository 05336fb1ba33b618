CREATE TABLE events (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    type       text NOT NULL,
    at         timestamptz NOT NULL,
    data       jsonb NOT NULL,
    -- The players whom the data names.
    player_ids uuid[] NOT NULL DEFAULT '{}',
    written    bigint GENERATED ALWAYS AS IDENTITY,
    -- The order that readers see. Events commit out of the order in which they were written, so
    -- each gets its number only after its commit. A reader who has passed a number misses nothing.
    number     bigint UNIQUE,
    -- When the webhook is next due. Null once it is delivered or given up.
    deliver_at timestamptz,
    tries      integer NOT NULL DEFAULT 0
);
CREATE SEQUENCE event_numbers OWNED BY events.number;
CREATE INDEX ON events (written) WHERE number IS NULL;
CREATE INDEX ON events (deliver_at) WHERE deliver_at IS NOT NULL;
CREATE INDEX ON events (at);
CREATE INDEX ON events USING gin (player_ids);

-- The openings and final boards that have had their event. These rows outlive the events.
CREATE TABLE announced (
    type   text NOT NULL,
    game   text NOT NULL,
    period text NOT NULL,
    PRIMARY KEY (type, game, period)
);

-- One row. Nothing that happened before the install or the upgrade is announced.
CREATE TABLE events_began (at timestamptz NOT NULL);
INSERT INTO events_began VALUES (now());
