"""Examples for the API reference."""

from service.players.examples import WHO
from service.reports.shapes import Report

EXAMPLES = [Report(player=str(WHO.id))]
