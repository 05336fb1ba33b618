"""Memory and overrun, on searches that use all of their time."""

from collections.abc import Collection

from bench.solvers.command import Run, solve_play, solve_seeds
from bench.solvers.report import heading, row
from engine import Deal, Play

SECONDS = (0.05, 0.5, 5, 40)
SHORTEN_SECONDS = (0.25, 5, 20)
MOST_MEGABYTES = 500
OVERRUN_SHARE, OVERRUN_SECONDS = 0.1, 0.05
UNSETTLED_SEED = "tune-1229"
EXACT = "scorpion", "wasp", "klondike-1", "klondike-3", "freecell"
SHORTENED = "spider-4", "klondike-3", "freecell"
# The hardest deals of the exact searches are picked from these, by the work that they take.
SCOUTED_SEEDS, SCOUTING_SECONDS = range(2000), 2


def measure(games: Collection[str]) -> None:
    heading(
        "search",
        "seconds given",
        "searches cut off",
        "worst overrun",
        f"of the {OVERRUN_SHARE:.0%} + {1000 * OVERRUN_SECONDS:.0f} ms allowed",
        f"peak memory, of {MOST_MEGABYTES} MB",
    )
    idle = solve_seeds("spider-4", [0], seconds=0)
    row("baseline: `spider-4`, loading alone", 0, "", "", "", f"{idle.peak_megabytes:.0f} MB")
    plays = {
        "`spider-4`, an unsettled deal": Play("spider-4", UNSETTLED_SEED),
        # Now the exact search gets a part of the time too.
        "the same, dealt on at once": Play("spider-4", UNSETTLED_SEED, moves=[Deal()]),
    }
    plays |= {f"`{game}`, hardest deal": _hardest(game) for game in EXACT if game in games}
    for name, play in plays.items():
        if play.game in games:
            _report(name, {seconds: solve_play(play, seconds=seconds) for seconds in SECONDS})
    for game in filter(games.__contains__, SHORTENED):
        first_win = solve_seeds(game, [0]).answers[0].seconds
        runs = {seconds: solve_seeds(game, [0], shorten=seconds) for seconds in SHORTEN_SECONDS}
        _report(f"`{game}`, shortening", runs, head_start=first_win)


def _report(name: str, runs: dict[float, Run], head_start: float = 0) -> None:
    overruns = {given: run.answers[0].seconds - head_start - given for given, run in runs.items()}
    used = (over / (OVERRUN_SHARE * given + OVERRUN_SECONDS) for given, over in overruns.items())
    row(
        name,
        ", ".join(map(str, runs)),
        f"{sum(over >= 0 for over in overruns.values())} of {len(runs)}",
        f"{1000 * max(0, *overruns.values()):.0f} ms",
        f"{max(0, *used):.0%}",
        f"{max(run.peak_megabytes for run in runs.values()):.0f} MB",
    )


def _hardest(game: str) -> Play:
    answers = solve_seeds(game, SCOUTED_SEEDS, seconds=SCOUTING_SECONDS).answers
    return Play(game, str(max(SCOUTED_SEEDS, key=lambda seed: answers[seed].work)))
