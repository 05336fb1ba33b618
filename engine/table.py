"""A game in progress: a position, and its history. What a step does is the game's business."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Self

from engine.cards import FACE_DOWN
from engine.errors import IllegalMove, Reason
from engine.play import Action, Deal, Move, Step, Undo
from engine.position import Piles, Position, Standing
from engine.rules import Game, Role
from engine.scorings import score_of


class Undone(NamedTuple):
    """A step that the player took back."""

    step: Step
    before: Piles
    after: Piles
    tally_after: Any


class Table(Position):
    __slots__ = ("_history", "_undone", "game")

    def __init__(
        self,
        game: Game,
        down: Iterable[bytes],
        up: Iterable[bytes],
        stock: bytes,
        tally: Any = None,
    ) -> None:
        """`down` and `up` each list every pile. The tally is the opening one unless given."""
        super().__init__(down, up, stock, game.opening_tally if tally is None else tally)
        if not len(self.down) == len(self.up) == len(game.roles):
            raise ValueError(
                f"{game.name} has {len(game.roles)} piles, but `down` lists {len(self.down)}"
                f" and `up` lists {len(self.up)}."
            )
        self.game = game
        self._history: list[Standing] = []
        # Each undone entry, then the position that it had led to.
        self._undone: list[tuple[Standing, tuple[bytes, ...], list[bytes], bytes, Any]] = []
        game.settle(self)

    @property
    def columns(self) -> range:
        """The columns' pile numbers."""
        return range(len(self.game.opening))

    def role_of(self, pile: int) -> Role:
        return self.game.roles[pile]

    @property
    def runs(self) -> int:
        return self.game.runs(self)

    @property
    def won(self) -> bool:
        return self.game.is_won(self)

    @property
    def score(self) -> int:
        return self.score_from(0, 0)

    def score_from(self, move_count: int, score: int) -> int:
        """The score, if this table was laid out in a game that had come so far."""
        return score_of(self.game, self, self._history, move_count, score)

    @property
    def move_count(self) -> int:
        return len(self._history)

    @property
    def steps(self) -> list[Step]:
        """The moves and deals still standing."""
        return [entry[0] for entry in self._history]

    @property
    def is_open(self) -> bool:
        """No card is hidden."""
        seen = self.game.seen(self)
        return FACE_DOWN not in b"".join((*seen.down, *seen.up, seen.stock))

    def as_seen(self) -> "Table":
        """What the player sees, with no history. Its layout has `??` for each hidden card."""
        seen = self.game.seen(self)
        return Table(self.game, seen.down, seen.up, seen.stock, seen.tally)

    def without_history(self) -> "Table":
        return Table(self.game, self.down, self.up, self.stock, self.tally)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        Position.__init__(twin, self.down, self.up, self.stock, self.tally)
        twin.game = self.game
        twin._history, twin._undone = self._history.copy(), self._undone.copy()
        return twin

    def undone(self, most: int) -> list[Undone]:
        """The latest steps that an `Undo` took back, oldest first."""
        return [
            Undone(
                step=entry[0],
                before=Piles(*entry[1:4]),
                after=Piles(down, tuple(up), stock),
                tally_after=tally,
            )
            for entry, down, up, stock, tally in self._undone[-most:]
        ]

    def play(self, action: Action) -> None:
        """Make a move, deal or undo. An illegal one raises and leaves the table as it was."""
        self.play_all((action,))

    def play_all(self, actions: Iterable[Action]) -> None:
        """As `play` for each. A call for each move would slow a replay by a tenth."""
        game, history, piles = self.game, self._history, len(self.up)
        for action in actions:
            if game.is_won(self):
                raise IllegalMove(Reason.GAME_OVER)
            if not isinstance(action, Move):
                self._deal_or_undo(action)
                continue
            source, target, count, up = action.source, action.target, action.count, self.up
            if source < 0 or source >= piles or target < 0 or target >= piles:
                raise IllegalMove(Reason.NO_SUCH_COLUMN)
            if source == target:
                raise IllegalMove(Reason.SAME_COLUMN)
            pile = up[source]
            if not 0 < count <= len(pile):
                raise IllegalMove(Reason.NOT_FACE_UP)
            group = pile[-count:]
            if reason := game.move_refusal(self, source, target, group):
                raise IllegalMove(reason)
            history.append((action, self.down, tuple(up), self.stock, self.tally))
            game.make_move(self, source, target, group)

    def take_back(self) -> None:
        """Undo, even after the win, as a search needs to."""
        if not self._history:
            raise IllegalMove(Reason.NOTHING_TO_UNDO)
        _, self.down, up, self.stock, self.tally = self._history.pop()
        self.up = list(up)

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

    def _deal_or_undo(self, action: Deal | Undo) -> None:
        if isinstance(action, Deal):
            if reason := self.game.deal_refusal(self):
                raise IllegalMove(reason)
            self._history.append((action, self.down, tuple(self.up), self.stock, self.tally))
            self.game.make_deal(self)
        elif isinstance(action, Undo):
            if self._history:
                self._undone.append((self._history[-1], self.down, self.up, self.stock, self.tally))
            self.take_back()
        else:
            raise TypeError(f"An action is a Move, a Deal or an Undo, not {action!r:.80}.")
