"""One worker process: `python -m cli.runtime.worker`."""

import gc
import os

from service.runtime.logs import configure_logging
from service.settings import load_settings
from workers.worker import run_worker

# Solving can wait; a player's request cannot.
NICENESS = 5

if __name__ == "__main__":
    os.nice(NICENESS)
    configure_logging()
    # The imports last as long as the process, so no collection need walk them again.
    gc.freeze()
    run_worker(load_settings())
