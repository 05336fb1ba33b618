"""Examples for the API reference."""

from service.dailies.examples import GAME
from service.operations.shapes import Health, Readiness

EXAMPLES = [
    Health(alive=True),
    Readiness(ready=True, postgres=True, redis=True, days_in_hand={GAME: 31}),
    'winnable_days_in_hand{game="wasp"} 31.0',
]
