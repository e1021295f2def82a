"""Concurrency, retries, limits and the run store: written once, for every model."""
