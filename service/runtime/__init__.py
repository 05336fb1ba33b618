"""What every process needs: the clock, logs, metrics and background tasks."""
