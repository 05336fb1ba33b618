"""FreeCell beside fc-solve, where that is installed, and the classic numbered deals."""

import shutil
import subprocess
from collections.abc import Collection
from statistics import median
from time import perf_counter

from bench.solvers.command import solve_seeds
from bench.solvers.report import heading, row, share
from engine import GAMES, deal, layout_of

SEEDS = range(1000)
NUMBERED = range(1, 32_001)
AT_ONCE = 8000


def measure(games: Collection[str]) -> None:
    if "freecell" not in games:
        return
    heading("`freecell`, 1 s", "settled", "median time", "mean time")
    run = solve_seeds("freecell", SEEDS, seconds=1)
    settled = sum(answer.verdict != "unknown" for answer in run.answers)
    # `solve` prints whole milliseconds, so the mean is taken from its running time.
    middle, mean = median(a.seconds for a in run.answers), run.wall_seconds / (len(SEEDS) - 1)
    row("winnable", share(settled, len(SEEDS)), f"{1000 * middle:.0f} ms", f"{1000 * mean:.1f} ms")
    if shutil.which("fc-solve"):
        times = [_fc_solve(str(seed)) for seed in SEEDS]
        settled, mean = sum(seconds < 1 for seconds in times), sum(times) / len(times)
        figures = f"{1000 * median(times):.1f} ms", f"{1000 * mean:.1f} ms"
        row("baseline: `fc-solve -l lg`, with its start", share(settled, len(SEEDS)), *figures)

    heading(f"deals 1 to {NUMBERED[-1]:,}", "won", "refused", "proven lost", "unknown", "slowest")
    starts = range(0, len(NUMBERED), AT_ONCE)
    runs = [solve_seeds("freecell", NUMBERED[start : start + AT_ONCE]) for start in starts]
    answers = dict(zip(NUMBERED, (answer for run in runs for answer in run.answers), strict=True))
    row(
        "winnable",
        sum(len(run.wins) for run in runs),
        sum(run.refused for run in runs),
        *([n for n in NUMBERED if answers[n].verdict == each] for each in ("lost", "unknown")),
        f"{max(answer.seconds for answer in answers.values()):.2f} s",
    )


def _fc_solve(seed: str) -> float:
    columns = layout_of(deal(GAMES["freecell"], seed)).columns
    board = "".join(" ".join(column.up) + "\n" for column in columns)
    began = perf_counter()
    try:
        answer = subprocess.run(
            ["fc-solve", "-l", "lg"], input=board, capture_output=True, text=True, timeout=1
        )
    except subprocess.TimeoutExpired:
        return 1
    seconds = perf_counter() - began
    assert "is solveable" in answer.stdout or "could not solve" in answer.stdout, answer
    return seconds
