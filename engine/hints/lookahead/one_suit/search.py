"""The search for the best place to stop, by the network's odds of a win from there.

It keeps to the rules of `lookahead.search`, so its hints never go round in a circle either. But it
leaves out most moves of a part of a run. In one suit those only swap two runs' tails, and leave the
same ranks on top, so they matter only where they finish a run.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.cards import KING
from engine.games.spider import tuned_as
from engine.hints.lookahead.board import pack_move, unpack_move
from engine.hints.lookahead.one_suit import columns as c
from engine.hints.lookahead.one_suit.columns import COLUMNS
from engine.hints.lookahead.one_suit.features import MOST_FEATURES, Unseen, list_features
from engine.hints.lookahead.one_suit.network import (
    UNITS,
    Network,
    Weights,
    log_odds,
    stored_network,
)
from engine.hints.view import View
from engine.play import Move
from engine.solvers.compiled import compiled
from engine.solvers.exact import frontier as f
from engine.solvers.exact.frontier import Frontier, Numbers

POSITIONS = 2_000
# Until it finds a way to turn a card up, it looks this many times as far.
LONGER_LOOK = 3
# With no card left to turn up, it only tidies the table for the deal.
TIDYING_POSITIONS = 300
# The reason for filling a column plans the next few hints too, and they will be asked for.
PLANS_KEPT = 256

# Costs are in the network's units. A stop with these odds, over 99.9%, ends the search.
_SURE = 7_000
# Higher odds than these are all alike.
_CERTAIN = 12_000
_MOVE = 3
# A move costs this much more until a card is up, and twice that into an empty column. So a plan
# first turns the card that keeps the most choices open.
_BEFORE_TURNING = 30
# Among tables with about the same odds, the tidiest is best.
_COLUMN, _FACE_DOWN, _BREAK = 10, 16, 9
# With every card turned up the game is nearly won, and small changes in the odds are not worth
# moves. So mess counts this many times, each card has a cost, and the odds are divided.
_TIDINESS, _CARD, _DOUBT = 16, 30, 4
# Any card turned up is better than a deal, and any deal is better than none.
_DEAL, _NO_DEAL, _TOO_FEW_TO_DEAL = 100_000, 200_000, 2_000_000
# More than the dearest move, so that filling a column for the deal is a gain.
_UNFILLED = 100

_ALL_RANKS = (2 << KING) - 2
_MOST_MOVES = COLUMNS * (KING + 1)
# A position is stored again when a cheaper way to it is found. This leaves room for that.
_ROWS_PER_POSITION = 2
# Where an exact search keeps a node's depth, this one keeps the price of the moves to it.
_PAID = f.DEPTH


class Search(NamedTuple):
    # Its rows are tables with their columns sorted, and its steps count the columns in that order.
    frontier: Frontier
    network: Network
    unseen: Unseen
    # The positions to imagine once a card has been turned up, and until then.
    positions: int
    most_positions: int
    # Room to work in.
    moves: Numbers
    filled: Numbers
    features: Numbers
    sums: Weights


class Stop(NamedTuple):
    """The way to the best stop."""

    # As far as the first that turns a card up.
    moves: tuple[Move, ...]
    # The table before the first move, and after each move of the whole way.
    tables: Numbers


def knows(view: View) -> bool:
    """Whether the table is one that the network was made for."""
    return tuned_as(view.game) == "spider-1" and None not in map(c.pack, *view.piles[:2])


@lru_cache(PLANS_KEPT)
def plan(view: View) -> tuple[Move, ...]:
    return best_stop(view, stored_network()).moves


def best_stop(view: View, network: Network, positions: int = POSITIONS) -> Stop:
    """For a table that is not open."""
    table = np.array(list(map(c.pack, view.piles.down, view.piles.up)), np.int64)
    most = positions * LONGER_LOOK if any(view.piles.down) else TIDYING_POSITIONS
    frontier = f.small_frontier(most * _ROWS_PER_POSITION + _MOST_MOVES, COLUMNS)
    frontier.words[f.ROOT] = np.sort(table)
    search = Search(
        frontier=frontier,
        network=network,
        unseen=Unseen.of(view),
        positions=positions,
        most_positions=most,
        moves=np.empty(_MOST_MOVES, np.int64),
        filled=np.empty(COLUMNS, np.int64),
        features=np.empty(MOST_FEATURES, np.int64),
        sums=np.empty(UNITS, np.int32),
    )
    nodes = [_run(search)]
    while nodes[-1] != f.ROOT:
        nodes.append(frontier.origins.item(nodes[-1], f.PARENT))
    nodes.reverse()
    moves = []
    for node in nodes[1:]:
        source, target, count = unpack_move(frontier.origins.item(node, f.STEP))
        order = table.argsort(kind="stable").tolist()
        moves.append(Move(order[source], order[target], count))
        c.play(table, order[source], order[target], count)
        if any(map(c.has_turned, table.tolist())):
            break
    return Stop(tuple(moves), frontier.words[nodes])


@compiled(entry=True)
def _run(search: Search) -> int:
    """Give the node of the best stop."""
    frontier = search.frontier
    tables, counts = frontier.words, frontier.counts
    # The first round has one move that changes nothing, so that the root is offered like the rest.
    node = best = counts[f.KEPT]
    moves, lowest, is_sure = 1, 2 * _TOO_FEW_TO_DEAL, False
    while True:
        for index in range(moves):
            child, move, paid = counts[f.KEPT], search.moves[index], 0
            if child != f.ROOT:
                paid = frontier.origins[node, _PAID] + _price(tables[node], move)
                f.copy_to_free_row(frontier, node)
                source, target, count = unpack_move(move)
                c.play(tables[child], source, target, count)
                c.sort(tables[child])
            code = f.keep_at(frontier, node, move, paid, True)
            if code < 0:
                continue
            table = tables[child]
            odds = _odds(search, table, 0)
            stop = _mess(table) - odds
            f.enqueue(frontier, code, paid + stop + _CERTAIN)
            if _has_turned(table):
                is_sure |= odds > _SURE
            elif lowest < _DEAL // 2:
                continue
            else:
                stop = _cost_of_dealing(search, table)
            if search.unseen.deals_left and stop + paid < lowest and _cards(table) < COLUMNS:
                stop += _TOO_FEW_TO_DEAL
            if stop + paid < lowest:
                best, lowest = child, stop + paid
        limit = search.positions if lowest < _DEAL // 2 else search.most_positions
        is_full = counts[f.KEPT] + _MOST_MOVES >= len(tables)
        if not counts[f.WAITING] or counts[f.DISTINCT] >= limit or is_full:
            break
        if is_sure and lowest < _DEAL // 2:
            break
        node = f.take_cheapest(frontier)
        moves = _list_moves(tables[node], search.moves)
    root = tables[f.ROOT]
    if best == f.ROOT and search.unseen.deals_left and not root[0] and c.run_to_split(root) >= 0:
        # Only filling the empty columns is left. They are sorted first.
        best = counts[f.KEPT]
        f.copy_to_free_row(frontier, f.ROOT)
        split = c.run_to_split(root)
        c.play(tables[best], split, 0, 1)
        frontier.origins[best, f.PARENT] = f.ROOT
        frontier.origins[best, f.STEP] = pack_move(split, 0, 1)
    return int(best)


@compiled
def _list_moves(table: Numbers, moves: Numbers) -> int:
    ranks = listed = 0
    for column in table:
        ranks |= c.ranks_of(column)
    for source in range(COLUMNS):
        column = table[source]
        head, tail = c.head_of(column), c.tail_of(column)
        if not head:
            continue
        for rank in range(tail if ranks == _ALL_RANKS else head, head + 1):
            target = _best_target(table, rank)
            if target >= 0 and (rank == head or head < c.head_of(table[target]) == KING):
                moves[listed] = pack_move(source, target, rank - tail + 1)
                listed += 1
        # An empty column is sorted first. Moving a whole column there would change nothing.
        if not table[0] and column >> c.RUN_BITS:
            moves[listed] = pack_move(source, 0, head - tail + 1)
            listed += 1
    return listed


@compiled
def _best_target(table: Numbers, rank: int) -> int:
    """The highest run that takes this rank, or -1. Any other leaves the same ranks on top."""
    best, highest = -1, 0
    for place in range(COLUMNS):
        if c.tail_of(table[place]) == rank + 1 and c.head_of(table[place]) > highest:
            best, highest = place, c.head_of(table[place])
    return best


@compiled
def _price(table: Numbers, move: int) -> int:
    if _has_turned(table):
        return _MOVE
    return _MOVE + _BEFORE_TURNING * (1 if table[unpack_move(move)[1]] else 2)


@compiled
def _cost_of_dealing(search: Search, table: Numbers) -> int:
    """The table is judged as it will be once its empty columns are filled."""
    if not search.unseen.deals_left:
        # No way on is in sight, but one may be from a tidier table.
        return _NO_DEAL + _mess(table) * _TIDINESS
    filled, cost = search.filled, _DEAL
    for place in range(COLUMNS):
        filled[place] = table[place]
    for place in range(COLUMNS):
        if not table[place]:
            split = c.run_to_split(filled)
            if split < 0:
                cost += _NO_DEAL
            else:
                c.play(filled, split, place, 1)
                cost += _UNFILLED
    odds = _odds(search, filled, 1)
    if search.unseen.cards > search.unseen.deals_left * COLUMNS:
        return cost + _mess(filled) - odds
    return cost + _mess(filled) * _TIDINESS + _cards(filled) * _CARD - odds // _DOUBT


@compiled(inline=False)
def _odds(search: Search, table: Numbers, dealing: int) -> int:
    count = list_features(table, search.unseen, dealing, search.features)
    odds = log_odds(search.network, search.features, count, search.sums)
    return max(-_CERTAIN, min(odds, _CERTAIN))


@compiled
def _has_turned(table: Numbers) -> bool:
    turned = False
    for column in table:
        turned |= c.has_turned(column)
    return turned


@compiled(inline=False)
def _mess(table: Numbers) -> int:
    mess = 0
    for column in table:
        mess += _COLUMN * (column != 0) + _FACE_DOWN * (c.face_down(column) - c.has_turned(column))
        for run in range(1, c.MOST_RUNS):
            mess += _BREAK * (c.runs_of(column) >> run * c.RUN_BITS != 0)
    return mess


@compiled
def _cards(table: Numbers) -> int:
    cards = 0
    for column in table:
        cards += c.face_down(column)
        runs = c.runs_of(column)
        while runs:
            cards += c.head_of(runs) - c.tail_of(runs) + 1
            runs >>= c.RUN_BITS
    return cards
