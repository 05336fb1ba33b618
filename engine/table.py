"""A game in progress: the one authority on what a move does."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple, Self

from engine.cards import ACE, KING, RANK_MASK, RUN_LENGTH, RUNS
from engine.errors import IllegalMove, Reason
from engine.play import Action, Deal, Move, Step, Undo
from engine.rules import OPENING_SCORE, RUN_BONUS, Game, Role

# A step, and the face-down cards, face-up cards, stock and runs left from before it.
# Tuples throughout: the garbage collector stops tracking them, so a long play stays cheap.
_Entry = tuple[Step, tuple[bytes, ...], tuple[bytes, ...], bytes, int]


class Piles(NamedTuple):
    """Where every card of a table lay at one time."""

    down: tuple[bytes, ...]
    up: tuple[bytes, ...]
    stock: bytes


class Undone(NamedTuple):
    """A step that the player took back."""

    step: Step
    before: Piles
    after: Piles
    # Whether the stock had been seen by the time of `after`.
    stock_was_seen: bool


class Table:
    """`down[n]` and `up[n]` are the face-down and face-up cards of pile n, bottom card first.

    Piles are immutable byte strings, so an undo only has to keep references to the old ones.
    """

    __slots__ = (
        "_history",
        "_runs_left",
        "_stock_seen_at",
        "_undone",
        "down",
        "game",
        "stock",
        "up",
    )

    def __init__(
        self, game: Game, down: Iterable[bytes], up: Iterable[bytes], stock: bytes
    ) -> None:
        """Foundations, waste and cells that are left out are empty."""
        self.game = game
        self.down = tuple(down)
        self.up = list(up)
        if game.other_piles:
            self.down += (b"",) * (len(game.roles) - len(self.down))
            self.up += [b""] * (len(game.roles) - len(self.up))
        self.stock = stock
        self._history: list[_Entry] = []
        # Each undone entry, then the piles that it had led to and whether the stock was seen.
        self._undone: list[tuple[_Entry, tuple[bytes, ...], list[bytes], bytes, bool]] = []
        # The move count after the first deal from an empty stock, which turns the waste over.
        self._stock_seen_at: int | None = None
        self._runs_left = sum(map(len, (*self.down, *self.up, stock))) // RUN_LENGTH
        if game.foundations:
            self._count_foundations()
        for column in self.columns:
            self._settle(column)

    @property
    def columns(self) -> range:
        """The columns' pile numbers."""
        return range(len(self.up) - len(self.game.other_piles))

    def role_of(self, pile: int) -> Role:
        return Role.COLUMN if pile in self.columns else self.game.roles[pile]

    @property
    def runs(self) -> int:
        return self.game.runs_to_win - self._runs_left

    @property
    def won(self) -> bool:
        return not self._runs_left

    @property
    def move_count(self) -> int:
        return len(self._history)

    @property
    def score(self) -> int:
        return OPENING_SCORE - self.move_count + RUN_BONUS * self.runs

    @property
    def steps(self) -> list[Step]:
        """The moves and deals still standing."""
        return [entry[0] for entry in self._history]

    @property
    def is_open(self) -> bool:
        """Every card is face up and the stock is used."""
        return not self.stock and not any(self.down)

    @property
    def stock_was_seen(self) -> bool:
        """The standing moves have been right through the stock, and so have shown its cards."""
        return not self.stock or self._stock_seen_at is not None

    @property
    def piles(self) -> Piles:
        return Piles(self.down, tuple(self.up), self.stock)

    def undone(self, most: int) -> list[Undone]:
        """The latest steps that an `Undo` took back, oldest first."""
        return [
            Undone(
                step=entry[0],
                before=Piles(*entry[1:4]),
                after=Piles(down, tuple(up), stock),
                stock_was_seen=seen,
            )
            for entry, down, up, stock, seen in self._undone[-most:]
        ]

    def copy(self) -> Self:
        twin = copy(self)
        twin.up = self.up.copy()
        twin._history = self._history.copy()
        twin._undone = self._undone.copy()
        return twin

    def play(self, action: Action) -> None:
        """Make a move, deal or undo. An illegal one raises and leaves the table as it was."""
        if not self._runs_left:
            raise IllegalMove(Reason.GAME_OVER)
        if isinstance(action, Move):
            self._move(action)
        elif isinstance(action, Deal):
            self._deal(action)
        elif isinstance(action, Undo):
            self._undo()
        else:
            raise TypeError(f"An action is a Move, a Deal or an Undo, not {action!r:.80}.")

    def take_back(self) -> None:
        """Undo, even after the win, as a search needs to."""
        if not self._history:
            raise IllegalMove(Reason.NOTHING_TO_UNDO)
        _, self.down, up, self.stock, self._runs_left = self._history.pop()
        self.up = list(up)
        if self._stock_seen_at and self._stock_seen_at > len(self._history):
            self._stock_seen_at = None

    def legal_moves(self) -> Iterator[Step]:
        """Every legal move, by pile, count and target, then the deal if it is legal."""
        if self.won:
            return
        game, columns, piles = self.game, self.columns, range(len(self.up))
        for source, pile in enumerate(self.up):
            most = game.movable(pile) if source in columns else min(1, len(pile))
            for count in range(1, most + 1):
                group = pile[-count:]
                for target in piles:
                    if target != source and not game.move_refusal(self, source, target, group):
                        yield Move(source, target, count)
        if not game.deal_refusal(self):
            yield Deal()

    def _move(self, move: Move) -> None:
        source, target, count, up = move.source, move.target, move.count, self.up
        piles = len(up)
        if source < 0 or source >= piles or target < 0 or target >= piles:
            raise IllegalMove(Reason.NO_SUCH_COLUMN)
        if source == target:
            raise IllegalMove(Reason.SAME_COLUMN)
        pile = up[source]
        if not 0 < count <= len(pile):
            raise IllegalMove(Reason.NOT_FACE_UP)
        group, left = pile[-count:], pile[:-count]
        if reason := self.game.move_refusal(self, source, target, group):
            raise IllegalMove(reason)

        self._history.append((move, self.down, tuple(up), self.stock, self._runs_left))
        up[source] = left
        up[target] += group
        # Only an ace can end a run; skipping the calls matters in a replay.
        if left[-1] & RANK_MASK == ACE if left else self.down[source]:
            self._settle(source)
        rank = group[-1] & RANK_MASK
        if rank == ACE:
            self._settle(target)
        elif rank == KING and self.game.foundations:
            self._count_foundations()

    def _undo(self) -> None:
        if self._history:
            entry = self._history[-1]
            self._undone.append((entry, self.down, self.up, self.stock, self.stock_was_seen))
        self.take_back()

    def _deal(self, deal: Deal) -> None:
        if reason := self.game.deal_refusal(self):
            raise IllegalMove(reason)
        self._history.append((deal, self.down, tuple(self.up), self.stock, self._runs_left))
        if not (self.stock or self._stock_seen_at):
            self._stock_seen_at = len(self._history)
        self.up, self.stock = self.game.after_deal(self)
        for column, pile in enumerate(self.up):
            if pile and pile[-1] & RANK_MASK == ACE:
                self._settle(column)

    def _count_foundations(self) -> None:
        self._runs_left = sum(len(self.up[pile]) < RUN_LENGTH for pile in self.game.foundations)

    def _settle(self, column: int) -> None:
        """Clear finished runs off the column, then turn up a card left face down on top."""
        pile = self.up[column]
        while pile.endswith(RUNS) and not self.game.foundations:
            pile = pile[:-RUN_LENGTH]
            self._runs_left -= 1
        if not pile and (hidden := self.down[column]):
            pile = hidden[-1:]
            self.down = (*self.down[:column], hidden[:-1], *self.down[column + 1 :])
        self.up[column] = pile
