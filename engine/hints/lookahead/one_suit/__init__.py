"""Looking ahead in one-suit Spider, where a small network judges each table."""
