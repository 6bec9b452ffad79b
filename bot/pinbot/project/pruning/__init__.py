"""Reads what `prune` decides on: the repositories, and what git and GitHub spare."""
