"""Train one-suit Spider's network by self-play: `uv run python -m bench.hint_training`.

It goes on from the stored weights. Each table that a search starts from, passes or stops at learns
the odds of the stops that came after it, and so in the end whether the game was won. Most games are
easy, so they are cut short, and two in three start from a hard table, its unseen cards shuffled.
"""

import json
from collections import deque
from random import Random
from time import process_time

import click
import numpy as np
from numpy.typing import NDArray

from engine import GAMES, Deal, Table, deal
from engine.hints import View
from engine.hints.lookahead.one_suit import columns as c
from engine.hints.lookahead.one_suit.features import MOST_FEATURES, Unseen, list_features
from engine.hints.lookahead.one_suit.network import NETWORK_FILE, ONE, Network, stored_network
from engine.hints.lookahead.one_suit.search import best_stop
from engine.hints.solved import solver_hint
from engine.solvers.compiled import compiled

Floats = NDArray[np.float32]
# A table's features, and the chance of a win that it should learn.
Example = tuple[NDArray[np.int16], float]

POSITIONS = 300
SOLVER_SECONDS = 0.02
# The share of what a table learns that comes from beyond the next stop.
FORESIGHT = 0.7
# Chances of a win: a table between the first two is hard, and one past the third is easy.
HOPELESS, HARD, EASY = 0.15, 0.95, 0.995
EXAMPLES_KEPT, TABLES_KEPT = 150_000, 20_000
BATCH = 256
# How often an example is learnt from, on average.
REPEATS = 4
REPORTS = 10

_list_features = compiled(entry=True)(list_features)


class Learner:
    """The weights as fractions, moved by Adam. The network that plays is their running average."""

    def __init__(self, network: Network) -> None:
        self.weights = [(part / ONE).astype(np.float32) for part in network]
        self.averages = [part.copy() for part in self.weights]
        self.slopes = [np.zeros_like(part) for part in self.weights]
        self.squares = [np.zeros_like(part) for part in self.weights]
        self.steps = 0

    @property
    def network(self) -> Network:
        return Network(*(np.rint(part * ONE).astype(np.int32) for part in self.averages))

    def chance(self, features: NDArray[np.int16]) -> float:
        inputs, outputs, biases = self.averages
        units = np.maximum(inputs[features].sum(axis=0), 0)
        return float(1 / (1 + np.exp(-units @ outputs[features[0]] - biases[features[0]])))

    def learn(self, examples: list[Example], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5
        for part, slope in enumerate(self._slopes_of(examples)):
            self.slopes[part] += 0.1 * (slope - self.slopes[part])
            self.squares[part] += 0.001 * (slope**2 - self.squares[part])
            step = self.slopes[part] / (np.sqrt(self.squares[part]) + 0.02)
            # Weights that no example needs fade away.
            self.weights[part] -= rate * (step + 0.02 * self.weights[part])
            self.averages[part] += 0.004 * (self.weights[part] - self.averages[part])

    def _slopes_of(self, examples: list[Example]) -> list[Floats]:
        """Of the cross-entropy, by each weight."""
        inputs, outputs, biases = self.weights
        counts = np.array(
            [np.bincount(features, minlength=len(inputs)) for features, _ in examples], np.float32
        )
        # The stages are the first features.
        stages, units = counts[:, : len(biases)], np.maximum(counts @ inputs, 0)
        odds = (units * (stages @ outputs)).sum(axis=1) + stages @ biases
        wanted = np.array([chance for _, chance in examples], np.float32)
        errors = (1 / (1 + np.exp(-odds)) - wanted)[:, None]
        by_unit = errors * (stages @ outputs) * (units > 0)
        return [counts.T @ by_unit, stages.T @ (errors * units), stages.T @ errors[:, 0]]


def features_of(table: NDArray[np.int64], view: View, dealing: bool = False) -> NDArray[np.int16]:
    found = np.empty(MOST_FEATURES, np.int64)
    return found[: _list_features(table, Unseen.of(view), int(dealing), found)].astype(np.int16)


def play_out(table: Table, learner: Learner, hard: deque[Table], random: Random) -> list[Example]:
    network, stops, result = learner.network, [], 0.0
    while not table.is_open:
        view = View.of(table)
        moves, tables = best_stop(view, network, POSITIONS)
        if not moves and table.game.deal_refusal(table):
            break
        if not moves or any(map(c.has_turned, tables[-1].tolist())):
            stop = features_of(tables[-1], view, dealing=not moves)
            chance = learner.chance(stop)
            if chance > EASY and random.random() < 1 / 4:
                result = chance
                break
            if HOPELESS < chance < HARD and random.random() < 1 / 16:
                hard.append(table.without_history())
            passed = features_of(tables[random.choice((0, len(moves)))], view)
            stops.append((passed, stop, chance))
        for step in moves or [Deal()]:
            table.play(step)
    else:
        result = float(solver_hint(table, SOLVER_SECONDS).winnable is not False)
    examples = []
    for passed, stop, chance in reversed(stops):
        examples.append((stop, result))
        result = FORESIGHT * result + (1 - FORESIGHT) * chance
        examples.append((passed, result))
    return examples


def reshuffled(table: Table, random: Random) -> Table:
    unseen = list(b"".join([*table.down, table.stock]))
    random.shuffle(unseen)
    *down, stock = (bytes(unseen.pop() for _ in pile) for pile in (*table.down, table.stock))
    return Table(table.game, down, table.up, stock, table.tally)


def untrained(stored: Network) -> Network:
    """Small random weights, with every unit switched on, and half of them counting against."""
    inputs = np.random.default_rng(0).integers(-15, 16, stored.inputs.shape)
    inputs[: len(stored.biases)] = ONE // 2
    outputs = np.resize([-150, 150], stored.outputs.shape)
    return Network(inputs.astype(np.int32), outputs, np.full_like(stored.biases, 1_500))


def save(network: Network) -> None:
    """With a line for each row of weights."""
    stored = {name: part.tolist() for name, part in network._asdict().items()}
    NETWORK_FILE.write_text(json.dumps(stored, separators=(",", ":")).replace("],", "],\n") + "\n")


@click.command(help=__doc__)
@click.option("--games", default=50_000, show_default=True, type=click.IntRange(min=REPORTS))
@click.option("--rate", default=0.0005, show_default=True, help="How far a step moves the weights.")
@click.option("--prefix", default="tuning-", help="Goes before each seed's number.")
@click.option("--afresh", is_flag=True, help="Start from random weights. Raise the rate too.")
def main(games: int, rate: float, prefix: str, afresh: bool) -> None:
    learner = Learner(untrained(stored_network()) if afresh else stored_network())
    random, owed = Random(prefix), 0
    hard: deque[Table] = deque(maxlen=TABLES_KEPT)
    kept: list[Example] = []
    for number in range(1, games + 1):
        if number % 3 and len(hard) > TABLES_KEPT // 40:
            table = reshuffled(random.choice(hard), random)
        else:
            table = deal(GAMES["spider-1"], f"{prefix}{number}")
        examples = play_out(table, learner, hard, random)
        kept += examples
        del kept[:-EXAMPLES_KEPT]
        # The first few games alone would be learnt by heart.
        owed += REPEATS * len(examples) * (len(kept) > EXAMPLES_KEPT // 10)
        while owed >= BATCH:
            owed -= BATCH
            # Smaller steps towards the end let the noise settle.
            learner.learn(random.choices(kept, k=BATCH), rate * (1 - 0.85 * number / games))
        if number % (games // REPORTS) == 0:
            click.echo(f"{number} games, {process_time():.0f} s: {learner.steps} steps")
    save(learner.network)


if __name__ == "__main__":
    main()
