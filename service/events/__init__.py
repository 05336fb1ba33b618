"""What happened, for a studio's own systems: a list to poll, and webhooks."""
