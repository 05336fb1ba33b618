"""An example of each shape. They are real structs, so they cannot drift from the schemas."""

from datetime import UTC, date, datetime
from typing import Any
from uuid import UUID

from msgspec.structs import asdict

from engine import GAMES, RULES_VERSION, Play, deal, layout_of, replay
from engine.hints import View, visible_hint
from engine.spots import best_spots
from service.dailies.routes import with_layout
from service.dailies.shapes import DailySummary, GameGuide
from service.http.paging import Page
from service.leaderboards.shapes import DailyStats, Leaderboard, ScoreBin, Standing
from service.me import shapes as me
from service.operations.shapes import Health, Readiness
from service.play.shapes import NewDeal, NewGame, Position, SeededDeal
from service.players.shapes import NewGuest, NewToken, Player, PublicPlayer, Registration
from service.wins.shapes import Receipt, Replay, Status, Submission, TimedMove, Win

GAME, SEED, DAY = "wasp", "example", date(2026, 12, 25)
WIN_ID = UUID("0b6f3c1e-52d4-4c7a-9d35-7f1e8a2c4b90")
PATH_EXAMPLES = {
    "game": GAME,
    "day": str(DAY),
    "period": "2026-W52",
    "seed": SEED,
    "id": str(WIN_ID),
}


def examples() -> dict[Any, object]:
    """By shape. A list of moves is cut short after its first."""
    table = deal(GAMES[GAME], SEED)
    layout, first = layout_of(table), best_spots(table)[0]
    timed = TimedMove(first.source, first.target, first.count, at_ms=1520)
    replay(table, [first])

    midnight, noon = datetime(2026, 12, 25, tzinfo=UTC), datetime(2026, 12, 25, 12, tzinfo=UTC)
    hours = midnight, midnight.replace(day=26), midnight.replace(day=26, hour=1)
    daily = DailySummary(GAME, DAY, RULES_VERSION, SEED, 49, 3, *hours)
    who = PublicPlayer(UUID("5d1c9a40-7e2b-4f68-b3a1-c94e06d7f218"), "Lucky Otter 42")
    player = Player(who.id, who.name, guest=True, banned=False, created_at=midnight)
    token = "wn_" + "x" * 43
    win = Win(WIN_ID, GAME, DAY, who, Status.RANKED, 846, 54, 183_200, noon)
    replayed = Replay(**asdict(win), moves=[timed])
    standing = Standing(1, who, win.score, win.time_ms, 1, win.move_count, win.id)
    stored = me.StoredStanding(GAME, str(DAY), win.score, win.time_ms, 1)

    items = [
        GameGuide.of(table.game),
        daily,
        with_layout(daily),
        win,
        me.DailyWon(GAME, DAY, win, 1),
        me.GameStats(GAME, 1, win.score, win.time_ms, 1, 1),
    ]
    answers = [
        with_layout(daily),
        Play(GAME, SEED, moves=[first]),
        Submission([timed]),
        Receipt(**asdict(win), best=True, rank=1, player_count=1),
        replayed,
        Leaderboard([standing], None, None, str(DAY), 1, final=False),
        DailyStats(GAME, DAY, 1, [ScoreBin(win.score, win.score, 1)], win.score, win.time_ms),
        Registration(who.name),
        NewGuest(who.id, who.name, token),
        NewToken(token),
        player,
        me.Rename(who.name),
        me.Link(token),
        me.Export(player, None, [me.StoredToken("0" * 64, midnight)], [stored], [], [replayed]),
        NewGame(GAME, winnable=False),
        NewDeal(GAME, RULES_VERSION, SEED, layout, None),
        SeededDeal(GAME, RULES_VERSION, SEED, layout),
        Position.of(table),
        visible_hint(View.of(table)),
        Health(alive=True),
        Readiness(ready=True, postgres=True, redis=True, days_in_hand={GAME: 31}),
        'winnable_days_in_hand{game="wasp"} 31.0',
    ]
    pages = {Page[type(item)]: Page([item], None) for item in items}  # type: ignore[misc]
    return pages | {type(answer): answer for answer in answers}
