"""Prints the wins verified a second: `python replay_rate.py PLAY_FILE SECONDS`.

It imports nothing else of the benchmark, so that a release's Python can run it too.
"""

import sys
from pathlib import Path
from time import perf_counter

from engine import read_play, start_of, verify_win

play, seconds = read_play(Path(sys.argv[1]).read_bytes()), float(sys.argv[2])
wins, began = 0, perf_counter()
while (spent := perf_counter() - began) < seconds:
    verify_win(start_of(play), play.moves)
    wins += 1
print(wins / spent)
