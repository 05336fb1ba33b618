"""Looking ahead over the visible cards for the best position within reach.

The search always goes on from the cheapest position, in an order that depends on the positions
alone. So when it is run again one move along its plan, it finds the rest of that plan or a better
one, and hints never go round in a circle. docs/hints.md has the argument.
"""

from collections.abc import Iterator
from functools import cache, partial
from heapq import heappop, heappush

from engine.games import built_in_twin
from engine.hints import reasons
from engine.hints.hint import Hint, from_visible_cards
from engine.hints.simple.strategy import Strategy
from engine.hints.view import TURNED_UP, Columns, MoveTuple, View, after_move, face_up
from engine.play import Deal, Move

# Counted in moves imagined. Costing a column not seen before is the slow part, and is not
# counted because it depends on the search's past: the limit leaves room for it.
WORK_LIMIT = 3_000
POSITION_WORK = 4
# More than it costs to move one card to the floor, so that filling a column for a deal is a gain.
UNFILLED_COLUMN = 40
TOO_FEW_TO_DEAL = 1_000


def planned_hint(view: View, strategy: Strategy) -> Hint:
    """The first move of the lookahead's plan, for a game of columns alone.

    On an open table this stands in for the solver, and offers only a move that cannot be
    played back: any other might undo the solver's last hint, and so start a circle.
    """
    if built_in_twin(view.game) is None:
        strategy = strategy._replace(moves=partial(_allowed_moves, strategy))
    legal = set(view.as_table().legal_moves())
    openings = [move for move in strategy.moves(view, view.columns) if Move(*move) in legal]
    openings = [move for move in openings if Move(*move) not in view.dead_ends]
    if view.is_open or view.dead_ends:
        openings = [move for move in openings if _one_way(view, move)]
    if moves := plan(view, strategy, openings):
        return from_visible_cards(Move(*moves[0]), reasons.explain(view, moves, strategy.knots))
    if view.stock_size and (view.game.deals_to_empty_columns or all(view.columns)):
        return from_visible_cards(Deal(), reasons.DEAL)
    return from_visible_cards(None, reasons.UNSURE if view.is_open else reasons.STUCK)


def _allowed_moves(strategy: Strategy, view: View, columns: Columns) -> Iterator[MoveTuple]:
    """A variant inherits its family's strategy, which may think of moves that it forbids."""
    for source, target, count in strategy.moves(view, columns):
        if not view.game.refusal(columns[source][-count:], face_up(columns[target])):
            yield source, target, count


def _one_way(view: View, move: MoveTuple) -> bool:
    source, _, count = move
    column = view.columns[source]
    clears = sum(map(len, after_move(view.columns, move))) < sum(map(len, view.columns))
    return clears or view.game.refusal(column[-count:], column[:-count]) is not None


def plan(
    view: View, strategy: Strategy, openings: list[MoveTuple] | None = None
) -> list[MoveTuple]:
    """The moves to the best position found; none if the table is played out.

    With `openings`, the plan starts with one of them.
    """
    cost_of = cache(partial(strategy.cost, view))
    start = view.columns
    cost = sum(map(cost_of, start))
    best, lowest = start, cost + _wait_for_deal(view, start)
    origins: dict[Columns, tuple[Columns, MoveTuple] | None] = {start: None}
    waiting = [(cost, start)]
    work = 0
    while waiting and work < WORK_LIMIT:
        cost, columns = heappop(waiting)
        work += POSITION_WORK
        opens = columns is start and openings is not None
        for move in openings or () if opens else strategy.moves(view, columns):
            work += 1
            after = after_move(columns, move)
            if after in origins:
                continue
            origins[after] = columns, move
            source, target, _ = move
            new_cost = cost + cost_of(after[source]) + cost_of(after[target])
            new_cost -= cost_of(columns[source]) + cost_of(columns[target])
            heappush(waiting, (new_cost, after))
            if new_cost < lowest and (value := new_cost + _wait_for_deal(view, after)) < lowest:
                best, lowest = after, value

    moves = []
    while origin := origins[best]:
        best, move = origin
        moves.append(move)
    return moves[::-1]


def _wait_for_deal(view: View, columns: Columns) -> int:
    """What it costs to stop here, when the next thing to do is a deal that needs full columns."""
    if not view.stock_size or view.game.deals_to_empty_columns:
        return 0
    if sum(map(len, columns)) < len(columns):
        return TOO_FEW_TO_DEAL
    if any(TURNED_UP in column for column in columns):
        return 0
    return UNFILLED_COLUMN * columns.count(b"")
