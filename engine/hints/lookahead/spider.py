"""The moves that a Spider player thinks of, and what they make of the table that results."""

from functools import lru_cache
from typing import NamedTuple

from engine.cards import ACE, KING, RANK_MASK, RUN_LENGTH
from engine.games import GAMES
from engine.games.spider import tuned_as
from engine.hints import reasons
from engine.hints.hint import Hint, from_visible_cards
from engine.hints.lookahead import board as b
from engine.hints.lookahead.board import Board
from engine.hints.lookahead.one_suit import search as one_suit
from engine.hints.lookahead.search import NO_WAY_ON, Tally, best_plan, searcher
from engine.hints.view import View
from engine.hints.weights import all_weights
from engine.hints.why import Why
from engine.play import Deal, Move
from engine.replay import replay
from engine.shuffle import deal
from engine.solvers.compiled import compiled
from engine.solvers.exact.frontier import Numbers
from engine.solvers.scorpion.survey import size

POSITIONS = 2_000
LONGER_LOOK = 10
# The reason for filling a column plans the next few hints too, and they will be asked for.
PLANS_KEPT = 256
# With fewer cards than columns, the stock can never be dealt.
TOO_FEW_TO_DEAL = 1_000_000
# Terms that are counted for each rank or card are divided by this, to keep the weights alike.
_FINE = 16


class Weights(NamedTuple):
    """What each of these costs, or is worth. None is below zero.

    A card is *off suit* on the next rank of another suit, and *out of order* on any other rank.
    Either makes a *break* in its column.
    """

    # The price of a move, and what it costs more until the plan has turned a card up.
    move: int
    move_before_turning: int
    # These two only steer the search: away from positions with a card turned up, and towards
    # those with an empty column.
    looking_past_card: int
    room_to_look: int
    # Stopping for the deal, and not with a card turned up.
    deal: int
    # Given back for each card after the first that a plan turns up, as the plan may change by then.
    later_card: int

    # Each column in use.
    column: int
    # Each face-down card; more for a column's last one, and for its last three.
    hidden: int
    last_hidden: int
    last_three_hidden: int
    # Each card off suit; more for each deal left, and by its rank.
    off_suit: int
    off_suit_early: int
    off_suit_rank: int
    # Each card out of order; more on a lower card.
    out_of_order: int
    on_lower: int
    # Each king; more if it lies on a face-up card, or on a face-down one; less on the floor.
    king: int
    king_on_card: int
    king_on_hidden: int
    king_on_floor: int
    # Each run, by its length times the cards that it lacks: long runs should grow first.
    unfinished: int
    # Over face-down cards: the first card out of order, and each of the first two breaks.
    disorder_on_hidden: int
    breaks_on_hidden: int
    # In a column that could be emptied: the first card out of order, and each of the first three;
    # the first break, and each of the first three. A high card on the floor is worth a little.
    first_disorder: int
    few_disorders: int
    first_break: int
    few_breaks: int
    floor_rank: int

    # The rest count only once a card is turned up, because a deal would cover them.
    first_empty: int
    second_empty: int
    # Each top card that can be built on, and each different rank among them.
    top: int
    rank_on_top: int
    # Each rank that would let a run empty its column, turn a card up or leave a card that it does
    # not fit: if that rank is on top already, and in any case.
    can_empty: int
    can_turn: int
    can_move: int
    waits_to_empty: int
    waits_to_turn: int
    waits_to_move: int


class Settings(NamedTuple):
    weights: Weights
    deals_left: int


def load() -> None:
    for name in ("spider-1", "spider-2"):
        hint(View.of(deal(GAMES[name], "0")))


@lru_cache(PLANS_KEPT)
def plan(view: View, weights: Weights, positions: int = POSITIONS) -> tuple[Move, ...]:
    settings = Settings(weights=weights, deals_left=view.stock_size // view.game.deal_size)
    moves = best_plan(run, view, settings, positions)
    if replay(view.as_table(), moves).down != view.piles.down:
        return tuple(moves)
    # A deal or a dead end is next, which is worth a longer look.
    return tuple(best_plan(run, view, settings, positions * LONGER_LOOK))


def _plan_for(view: View) -> tuple[Move, ...]:
    if one_suit.knows(view):
        return one_suit.plan(view)
    return plan(view, Weights(**all_weights()[tuned_as(view.game)]))


def hint(view: View) -> Hint:
    if moves := _plan_for(view):
        why = reasons.explain(view.as_table(), moves)
        if why == reasons.FILL:
            why = _why_fill(view, moves[0])
        return from_visible_cards(moves[0], why)
    if view.stock_size and all(view.columns):
        return from_visible_cards(Deal(), reasons.DEAL)
    return from_visible_cards(None, reasons.STUCK)


def _why_fill(view: View, first: Move) -> Why:
    """A later hint may see further, so promise the deal only if nothing but filling comes first."""
    table = replay(view.as_table(), [first])
    while moves := _plan_for(View.of(table)):
        steps, fills = [*table.steps, *moves], not table.up[moves[0].target]
        table.play(moves[0])
        if not fills or table.down != view.piles.down:
            why = reasons.explain(view.as_table(), steps)
            return reasons.TIDY if why == reasons.FILL else why
    return reasons.FILL if all(table.up) else reasons.TIDY


@compiled
def list_moves(board: Board, settings: Settings, moves: Numbers) -> int:
    columns, space, listed = len(board.heights), b.first_empty(board), 0
    for source in range(columns):
        if board.heights[source] == board.face_down[source]:
            continue
        run, rank = b.top_run(board, source), b.top_card(board, source) & RANK_MASK
        for target in range(columns):
            count = (b.top_card(board, target) & RANK_MASK) - rank
            if 0 < count <= run:
                moves[listed] = b.pack_move(source, target, count)
                listed += 1
        if space >= 0 and run < board.heights[source]:
            moves[listed] = b.pack_move(source, space, run)
            listed += 1
        if space >= 0 and run > 1 and settings.deals_left:
            # Splitting a run may be the only way to fill the column for a deal.
            moves[listed] = b.pack_move(source, space, 1)
            listed += 1
    return listed


@compiled
def stop_cost(board: Board, settings: Settings, tally: Tally, to_beat: int) -> int:
    w, empty = settings.weights, tally.empty_columns
    if tally.turned_up:
        cost = tally.mess + w.later_card * (tally.turned_up - 1) - _prospects(board, w)
        cost -= w.first_empty * (empty > 0) + w.second_empty * (empty > 1)
    elif settings.deals_left:
        # More than the dearest way to fill a column, by splitting a run, so filling is a gain.
        splitting = w.unfinished * 2 * RUN_LENGTH // _FINE + 2
        filling = w.column + splitting + w.move + w.move_before_turning
        cost = tally.mess + w.deal + filling * empty
    else:
        cost = tally.mess + NO_WAY_ON
    if cost < to_beat and settings.deals_left and b.card_count(board) < len(board.heights):
        return cost + TOO_FEW_TO_DEAL
    return cost


@compiled
def column_cost(board: Board, settings: Settings, column: int) -> int:
    w, cards = settings.weights, board.cards
    bottom, height = board.face_down[column], board.heights[column]
    if not height:
        return 0
    hidden = bottom - (height == bottom)
    cost = w.column + w.hidden * hidden
    cost += w.last_hidden * min(hidden, 1) + w.last_three_hidden * min(hidden, 3)
    if height == bottom:
        return int(cost)

    off_suit = disorders = fine = 0
    length = 1
    for place in range(bottom + 1, height):
        card, beneath = cards[column, place], cards[column, place - 1]
        if beneath == card + 1:
            length += 1
            continue
        fine += w.unfinished * length * (RUN_LENGTH - length)
        length = 1
        rank, rank_beneath = card & RANK_MASK, beneath & RANK_MASK
        if rank_beneath == rank + 1:
            off_suit += 1
            fine += w.off_suit_rank * rank
        else:
            disorders += 1
            cost += w.on_lower * (rank > rank_beneath) + (w.king + w.king_on_card) * (rank == KING)
    fine += w.unfinished * length * (RUN_LENGTH - length)
    cost += off_suit * (w.off_suit + w.off_suit_early * settings.deals_left)
    cost += disorders * w.out_of_order

    rank, breaks = cards[column, bottom] & RANK_MASK, off_suit + disorders
    cost += w.king * (rank == KING)
    if hidden:
        cost += w.king_on_hidden * (rank == KING)
        cost += w.disorder_on_hidden * min(disorders, 1) + w.breaks_on_hidden * min(breaks, 2)
    elif rank == KING:
        cost -= w.king_on_floor
    else:
        cost += w.first_disorder * min(disorders, 1) + w.few_disorders * min(disorders, 3)
        cost += w.first_break * min(breaks, 1) + w.few_breaks * min(breaks, 3)
        fine -= w.floor_rank * rank
    return int(cost + fine // _FINE)


@compiled
def _prospects(board: Board, w: Weights) -> int:
    """What the top cards promise for the next few moves."""
    # Sets of ranks, one bit for each: those on top, and those that a run needs in order to
    # empty its column, to turn a card up, or to leave a card that it does not fit.
    offered = to_empty = to_turn = to_move = tops = 0
    for column in range(len(board.heights)):
        if board.heights[column] == board.face_down[column]:
            continue
        rank = b.top_card(board, column) & RANK_MASK
        if rank > ACE:
            offered |= 1 << rank
            tops += 1
        head = board.heights[column] - b.top_run(board, column)
        needs = (board.cards[column, head] & RANK_MASK) + 1
        if needs > KING:
            continue
        if not head:
            to_empty |= 1 << needs
        elif head == board.face_down[column]:
            to_turn |= 1 << needs
        elif board.cards[column, head - 1] & RANK_MASK != needs:
            to_move |= 1 << needs
    # Two runs cannot both have the one card, so each rank counts for its best use alone.
    to_turn &= ~to_empty
    to_move &= ~(to_empty | to_turn)
    return (
        w.top * tops
        + w.rank_on_top * size(offered)
        + w.can_empty * size(to_empty & offered)
        + w.can_turn * size(to_turn & offered)
        + w.can_move * size(to_move & offered)
        + w.waits_to_empty * size(to_empty)
        + w.waits_to_turn * size(to_turn)
        + w.waits_to_move * size(to_move)
    )


run = searcher(list_moves, column_cost, stop_cost)
