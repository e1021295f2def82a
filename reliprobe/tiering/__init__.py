"""Difficulty tiers."""
