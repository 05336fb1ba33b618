"""Facts about a win, for staff alone to see. None of them proves cheating."""
