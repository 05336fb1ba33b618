from litestar import Router, get, post
from litestar.params import FromPath
from litestar.response.base import ASGIResponse

from service.dailies.dailies import Dailies
from service.dailies.periods import parse_day
from service.dailies.routes import DAILY_ERRORS
from service.deals.offered import offered_game
from service.http.documented import documented
from service.http.gateway import log_fields
from service.http.ids import parse_id
from service.http.rate_limits import Allowance
from service.http.requests import Call, decode_body, receive_body
from service.http.responses import json_response
from service.players.auth import Door
from service.players.players import banned
from service.problems import Problem
from service.runtime.clock import Clock
from service.settings import Settings
from service.wins.shapes import Receipt, Replay, Submission
from service.wins.wins import Wins

REFUSALS = "banned too_many_wins illegal_move not_won bad_time rate_limited"


def wins_router(
    wins: Wins, dailies: Dailies, door: Door, settings: Settings, clock: Clock
) -> Router:
    @post(
        "/dailies/{game:str}/{day:str}/wins",
        opt=documented(
            "Send a win. The same moves and times again give 200 and the same win",
            Receipt,
            statuses=(201, 200),
            body=Submission,
            token="required",
            errors=f"{DAILY_ERRORS} {REFUSALS}",
        ),
    )
    async def submit_win(request: Call, game: FromPath[str], day: FromPath[str]) -> ASGIResponse:
        logged = log_fields(request.scope)
        logged.update(game=game[:64], day=day[:64])
        # First, so that no wait for a store can make a win late.
        body, received = await receive_body(request), clock()
        player = await door.player(request, Allowance.WINS)
        if player.banned:
            raise banned()
        daily = await dailies.get(offered_game(settings, game), parse_day(day))
        submission = decode_body(body, Submission)
        receipt, is_new = await wins.submit(player.id, daily, submission.moves, received)
        logged.update(win=receipt.id, win_status=receipt.status)
        return json_response(receipt, 201 if is_new else 200)

    @get("/wins/{id:str}", opt=documented("A win", Replay, token="optional", errors="not_found"))
    async def get_win(request: Call, id: FromPath[str]) -> ASGIResponse:
        viewer = await door.player_if_any(request)
        if win := await wins.show(parse_id(id), viewer.id if viewer else None):
            return json_response(win)
        raise Problem("not_found", "No win has that id.")

    return Router("/v1", route_handlers=[submit_win, get_win], tags=["Wins"])
