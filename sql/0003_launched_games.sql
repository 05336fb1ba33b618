-- The games that have been served. `/readyz` waits for these alone, or for all while there are none.
CREATE TABLE launched_games (game text PRIMARY KEY);
INSERT INTO launched_games SELECT DISTINCT game FROM dailies;
