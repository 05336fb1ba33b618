"""Examples for the API reference."""

from service.dailies.examples import DAY, GAME, MIDNIGHT
from service.me.shapes import DailyWon, Export, GameStats, Link, Rename, StoredStanding, StoredToken
from service.players.examples import PLAYER, TOKEN
from service.wins.examples import REPLAY, WIN

EXAMPLES = [
    DailyWon(GAME, DAY, WIN, 1),
    GameStats(GAME, 1, WIN.score, WIN.time_ms, 1, 1),
    Rename(PLAYER.name),
    Link(TOKEN),
    Export(
        PLAYER,
        None,
        [StoredToken("0" * 64, MIDNIGHT)],
        [StoredStanding(GAME, str(DAY), WIN.score, WIN.time_ms, 1)],
        [],
        [REPLAY],
    ),
]
