"""The service as the tests see it, beside the browser."""

from dataclasses import dataclass
from functools import cache

import httpx
import msgspec

from engine import GAMES, Layout, deal, lay_out
from engine.cards import RANKS
from engine.solvers import solve
from service.runtime.clock import system_clock
from service.staff.keys import Keys
from service.staff.shapes import Role
from service.stores.database import Database
from tests.cli.commands import run_in_thread
from tests.solved import solved_deals

SOLVE_SECONDS = 120
SHORTEN_SECONDS = 0.3


@dataclass
class Service:
    client: httpx.Client
    env: dict

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def daily(self, game, days_ago=0):
        day = self.get(f"/dailies/{game}")["items"][days_ago]["day"]
        return self.get(f"/dailies/{game}/{day}")

    def solution(self, daily):
        if known := solved_deals().get(daily["seed"]):
            return known.solution
        found = solve(table_of(daily), SOLVE_SECONDS, SHORTEN_SECONDS)
        assert found.verdict == "won"
        return found.moves

    def win_as(self, name, daily, pace_ms=1000):
        guest = self.client.post("/players", json={"name": name}).raise_for_status().json()
        moves = msgspec.to_builtins(self.solution(daily))
        answer = self.client.post(
            f"/dailies/{daily['game']}/{daily['day']}/wins",
            json={"moves": [{**move, "at_ms": pace_ms * n} for n, move in enumerate(moves, 1)]},
            headers=bearer(guest),
        )
        return answer.raise_for_status().json()

    def standing(self, daily, player):
        board = self.get(f"/leaderboards/{daily['game']}/{daily['day']}", player=player["id"])
        return next(iter(board["items"]), None)

    @property
    def owner_key(self):
        return owner_key_of(self.env["WINNABLE_DATABASE_URL"])

    def staff(self, path, **query):
        headers = bearer({"token": self.owner_key})
        return self.client.get(f"/admin{path}", params=query, headers=headers).json()

    def act_on(self, target, action, **fields):
        """As staff, on a win or a player."""
        path = f"/admin/{'wins' if 'score' in target else 'players'}/{target['id']}/actions"
        body = {"action": action, "reason": "A test.", **fields}
        answer = self.client.post(path, json=body, headers=bearer({"token": self.owner_key}))
        return answer.raise_for_status().json()


@cache
def owner_key_of(database_url):
    """One for each server, whichever tests share it: two keys cannot have one name."""

    async def create():
        async with Database(database_url).connected() as database:
            return await Keys(database, system_clock).create("<i>Grace</i>", Role.OWNER)

    return run_in_thread(create())


def bearer(guest):
    return {"Authorization": f"Bearer {guest['token']}"}


def table_of(daily):
    return deal(GAMES[daily["game"]], daily["seed"])


def arranged(game, *columns, stock=""):
    """A deal with these face-up columns. The rest of its suits' cards go under the first."""
    piles = [column.split() for column in columns]
    piles += [[] for _ in range(len(GAMES[game].opening) - len(piles))]
    placed = [card for pile in [*piles, stock.split()] for card in pile]
    rest = [rank + suit for suit in sorted({card[1] for card in placed}) for rank in RANKS]
    layout = {"columns": [{"down": [], "up": pile} for pile in piles], "stock": stock.split()}
    layout["columns"][0]["down"] = [card for card in rest if card not in placed]
    table = lay_out(GAMES[game], msgspec.convert(layout, Layout))
    return {"game": game, "seed": "arranged", "layout": layout}, table


def problem(status, code, detail, retry_after=None):
    """An error answer for Playwright to give in the service's place."""
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    return {"status": status, "headers": headers, "json": {"code": code, "detail": detail}}
