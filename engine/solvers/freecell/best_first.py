"""The FreeCell search: try the cheapest position next, until one wins or none is left.

Every win sends the same cards home, so its length depends only on its *moves aside*: those to a
column or a cell. A node's depth counts these alone.
"""

from typing import NamedTuple

import numpy as np

from engine.cards import KING
from engine.play import Step
from engine.solvers.compiled import compiled, lowest
from engine.solvers.exact import frontier as f
from engine.solvers.exact.frontier import Bytes, Frontier, Numbers
from engine.solvers.exact.search import MEMORY_BYTES, NO_LIMIT, ExactSearch
from engine.solvers.freecell import board as b
from engine.solvers.freecell.evaluation import Weights, assess, size, survey
from engine.solvers.freecell.line import Line
from engine.table import Table

# Each card to either card that it fits on, to an empty column, to a cell and home.
MOST_STEPS = 5 * b.BOARD_BYTES


class Aim(NamedTuple):
    weights: Weights
    # Whether safe cards go home without a choice.
    safe_moves: bool
    # Whether to make only the moves that can be played back.
    two_way_only: bool
    # The rest makes the search a beam. Only a win with fewer moves aside than this counts.
    depth_limit: int
    # What each move aside adds to a position's cost.
    move_cost: int
    # The most positions to try at one depth. Running out of positions then proves nothing.
    width: int


class FreeCellSearch(ExactSearch):
    def __init__(
        self,
        table: Table,
        weights: Weights,
        *,
        safe_moves: bool = True,
        two_way_only: bool = False,
        depth_limit: int = NO_LIMIT,
        move_cost: int = 0,
        width: int = NO_LIMIT,
        memory_bytes: int = MEMORY_BYTES,
    ) -> None:
        super().__init__(table, b.pack(table), memory_bytes)
        self._aim = Aim(
            weights=weights,
            safe_moves=safe_moves,
            two_way_only=two_way_only,
            depth_limit=depth_limit,
            move_cost=move_cost,
            width=width,
        )
        self._above = np.empty(b.BOARD_BYTES, np.uint8)
        self._steps = np.empty(MOST_STEPS, np.int64)
        self._tried_at_depth = np.zeros(0 if depth_limit == NO_LIMIT else depth_limit + 1, np.int64)

    @property
    def depth(self) -> int:
        """How many of `moves` are moves aside."""
        return int(self._frontier.origins[self._frontier.counts[f.BEST], f.DEPTH])

    @property
    def boards(self) -> Bytes:
        """Every position met so far, by its node."""
        return self._frontier.boards[: self._frontier.counts[f.KEPT]]

    def moves(self) -> list[Step]:
        return self.line().moves

    def line(self, end: int | None = None) -> Line:
        """The way to this node, or else to the best one.

        Safe moves are not steps of the search, so they are read from each board on the way.
        """
        origins = self._frontier.origins
        nodes = [self._frontier.counts.item(f.BEST) if end is None else end]
        while nodes[-1] != f.ROOT:
            nodes.append(origins.item(nodes[-1], f.PARENT))
        line = Line(self.table)
        for node in reversed(nodes):
            if node != f.ROOT:
                line.play(origins.item(node, f.STEP))
            line.send_home(self._frontier.boards[node, :: b.SUIT_STRIDE].tobytes())
        return line

    def _advance(self, frontier: Frontier, work_limit: int) -> None:
        advance(frontier, self._aim, work_limit, self._above, self._steps, self._tried_at_depth)


@compiled(entry=True)
def advance(
    frontier: Frontier,
    aim: Aim,
    work_limit: int,
    above: Bytes,
    steps: Numbers,
    tried_at_depth: Numbers,
) -> None:
    if not frontier.counts[f.KEPT]:
        # The first free row is the root. A constant here would compile `_offer` twice.
        root = frontier.counts[f.KEPT]
        _, covered = _list_steps(frontier.boards[root], above, steps)
        _offer(frontier, aim, root, root, covered, above)
    while f.searching(frontier, work_limit):
        node = f.take_cheapest(frontier)
        if aim.depth_limit != NO_LIMIT:
            depth = frontier.origins[node, f.DEPTH]
            tried_at_depth[depth] += 1
            if tried_at_depth[depth] > aim.width:
                continue
        count, covered = _list_steps(frontier.boards[node], above, steps)
        for index in range(count):
            if aim.two_way_only and not b.is_two_way(frontier.boards[node], steps[index]):
                continue
            f.copy_to_free_row(frontier, node)
            _offer(frontier, aim, node, steps[index], covered, above)


@compiled
def _offer(
    frontier: Frontier, aim: Aim, parent: int, step: int, covered: int, above: Bytes
) -> None:
    """Make the step on the parent's copy in the free row, and queue the result if it is new."""
    node = frontier.counts[f.KEPT]
    board = frontier.boards[node]
    if node != f.ROOT:
        covered = b.play(board, step, covered)
    if aim.safe_moves:
        b.play_safe_moves(board, covered)
    code = f.keep(frontier, parent, step, aim.depth_limit != NO_LIMIT)
    if code < 0:
        return
    if node != f.ROOT and step >> b.ONTO_SHIFT == b.HOME:
        frontier.origins[node, f.DEPTH] -= 1
    depth = frontier.origins[node, f.DEPTH]
    cost, fewest_aside = assess(board, above, aim.weights)
    if depth + fewest_aside < aim.depth_limit:
        f.enqueue(frontier, code, cost if cost == f.WON else cost + aim.move_cost * depth)


@compiled
def _list_steps(board: Bytes, above: Bytes, steps: Numbers) -> tuple[int, int]:
    """List every legal move, and give their number and the covered cards.

    All empty columns count as one target, and all empty cells as another.
    """
    covered, bottoms, celled = survey(board, above)
    free_cells, free_columns = b.CELLS - size(celled), b.COLUMNS - size(bottoms)
    room = (1 + free_cells) << free_columns
    uncovered = 0
    for suit in range(0, b.BOARD_BYTES, b.SUIT_STRIDE):
        # The bits from the foundation's next card up to the king are the suit's cards in play.
        uncovered |= ((2 << (suit + KING)) - (1 << b.next_home(board, suit))) & ~covered
    tops = uncovered & ~celled
    count = 0
    while uncovered:
        card = lowest(uncovered)
        uncovered &= uncovered - 1
        if card == b.next_home(board, card & b.SUIT_MASK):
            steps[count] = b.HOME << b.ONTO_SHIFT | card
            count += 1
        if free_cells and board[card] != b.CELL:
            steps[count] = b.CELL << b.ONTO_SHIFT | card
            count += 1
        for length in range(1, room + 1):
            parent = (card + 1) ^ b.OTHER_COLOUR
            for onto in (parent, parent ^ b.TWIN):
                if tops >> onto & 1:
                    steps[count] = onto << b.ONTO_SHIFT | card
                    count += 1
            # An empty column that is the target does not double the room.
            if free_columns and 2 * length <= room and board[card] != b.FLOOR:
                steps[count] = b.FLOOR << b.ONTO_SHIFT | card
                count += 1
            if not b.fits(card, board[card]):
                break
            card = int(board[card])
    return count, covered
