"""Who works on the service: their keys and roles, and the log of what they do."""
