"""Postgres and Redis, and the ways in which features share their round trips."""
