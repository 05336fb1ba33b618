import secrets

from litestar import Router, get, post
from litestar.params import FromPath
from litestar.response.base import ASGIResponse

from engine import RULES_VERSION, Play, Table, deal, layout_of, replay, start_of
from engine.hints import Hint
from service.deals.offered import offered_game
from service.deals.pool import Deals
from service.http.documented import documented
from service.http.rate_limits import Allowance
from service.http.requests import Call, read_body
from service.http.responses import Cacheable, json_response
from service.play.hints import Hints
from service.play.shapes import NewDeal, NewGame, Position, SeededDeal
from service.players.auth import Door
from service.settings import Settings

PLAY_ERRORS = "unknown_game illegal_move bad_layout rate_limited"
# Short enough to share, and never the length of a daily's seed.
FREE_SEED_BYTES = 8
DEAL_KEPT_SECONDS = 30 * 24 * 3600


def play_router(deals: Deals, hints: Hints, door: Door, settings: Settings) -> Router:
    async def table_after(request: Call, allowance: Allowance) -> Table:
        await door.anyone(request, allowance)
        play = await read_body(request, Play)
        offered_game(settings, play.game.strip().lower())
        return replay(start_of(play), play.moves)

    @post(
        "/deals",
        opt=documented("New Game", NewDeal, body=NewGame, errors="unknown_game rate_limited"),
    )
    async def new_game(request: Call) -> ASGIResponse:
        await door.anyone(request, Allowance.DEALS)
        wish = await read_body(request, NewGame)
        game = offered_game(settings, wish.game)
        winnable = game.winnable_by_default if wish.winnable is None else wish.winnable
        seed, par = (
            await deals.take_for_new_game(game)
            if winnable
            else (secrets.token_hex(FREE_SEED_BYTES), None)
        )
        return json_response(
            NewDeal(game.name, RULES_VERSION, seed, layout_of(deal(game, seed)), par)
        )

    @get(
        "/deals/{game:str}/{seed:str}",
        opt=documented(
            "The layout that a seed deals", SeededDeal, errors="unknown_game", cacheable=True
        ),
    )
    async def get_deal(request: Call, game: FromPath[str], seed: FromPath[str]) -> ASGIResponse:
        layout = layout_of(deal(offered_game(settings, game), seed))
        return Cacheable(SeededDeal(game, RULES_VERSION, seed, layout)).answer(
            request, DEAL_KEPT_SECONDS
        )

    @post(
        "/positions",
        opt=documented(
            "The table after a play, and its moves", Position, body=Play, errors=PLAY_ERRORS
        ),
    )
    async def get_position(request: Call) -> ASGIResponse:
        return json_response(Position.of(await table_after(request, Allowance.POSITIONS)))

    @post(
        "/hints",
        opt=documented("A hint for the table after a play", Hint, body=Play, errors=PLAY_ERRORS),
    )
    async def get_hint(request: Call) -> ASGIResponse:
        return json_response(await hints.hint(await table_after(request, Allowance.HINTS)))

    return Router("/v1", route_handlers=[new_game, get_deal, get_position, get_hint], tags=["Play"])
