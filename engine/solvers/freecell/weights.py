"""The weights of the evaluation, tuned on seeds that start with `tune-`."""

from engine.solvers.freecell.evaluation import Weights

# Each column is one set of weights. The first four are for greedy searches: they were picked to
# go astray on different deals, and the quickest comes first. The last is for the beams.
_TABLE = {
    "card": (36, 79, 34, 13, 3),
    "blocking_run": (4, 7, 4, 4, 8),
    "high_run": (3, 9, 16, 8, 6),
    "high_card": (9, 1, 3, 3, 3),
    "run": (24, 8, 17, 14, 35),
    "knot": (15, 7, 7, 2, 1),
    "over_next": (11, 6, 14, 7, 6),
    "over_second": (0, 2, 3, 1, 2),
    "overhang": (1, 7, 11, 2, 6),
    "cell": (41, 14, 57, 11, 33),
    "cell_pair": (6, 7, 13, 2, 4),
    "column": (9, 9, 20, 17, 29),
    "low_base": (20, 7, 6, 6, 2),
    "uneven": (4, 3, 9, 0, 3),
    "no_room": (5, 2, 10, 7, 12),
}

*FOR_GREEDY, FOR_BEAMS = (
    Weights(**dict(zip(_TABLE, column, strict=True)))
    for column in zip(*_TABLE.values(), strict=True)
)
