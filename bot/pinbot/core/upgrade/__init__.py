"""Upgrades: where a version is written, how to write a newer one, and what stands in its way."""
