"""Examples for the API reference."""

from msgspec.structs import asdict

from service.dailies.examples import DAILY
from service.flags.names import Flag
from service.me.examples import STATS
from service.moderation.shapes import (
    FlaggedWin,
    ListedPlayer,
    PlayerAction,
    PlayerRecord,
    WinAction,
    WinRecord,
)
from service.players.examples import PLAYER
from service.staff.examples import ENTRY
from service.wins.examples import TIMED_MOVE, WIN

FLAGGED = FlaggedWin(**asdict(WIN), flags=[Flag.HINTED], reports=0, final=False, banned=False)
LISTED = ListedPlayer(**asdict(PLAYER), name_locked=False, reports=0)

EXAMPLES = [
    FLAGGED,
    WinRecord(
        **asdict(FLAGGED), moves=[TIMED_MOVE], seed=DAILY.seed, par=DAILY.par, copied_from=None
    ),
    LISTED,
    PlayerRecord(
        **asdict(LISTED), streaks=[STATS], credited_days=[], clubs=[], wins=[FLAGGED], log=[ENTRY]
    ),
    PlayerAction("unban", "Banned by mistake"),
    WinAction("void", "The moves of another player"),
]
