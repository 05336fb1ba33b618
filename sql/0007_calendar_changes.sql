-- How staff chose the day's deal, if they did. A weekday's level never replaces such a deal.
ALTER TABLE dailies ADD chosen text CHECK (chosen IN ('difficulty', 'seed'));

-- A change that waits for a worker, or has failed. One that is made is deleted.
CREATE TABLE calendar_changes (
    -- A later change of the same day gets another, so that no worker makes the earlier one.
    id         bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    game       text NOT NULL,
    day        date NOT NULL,
    difficulty smallint CHECK (difficulty BETWEEN 1 AND 5),
    seed       text,
    problem    text,
    PRIMARY KEY (game, day)
);
