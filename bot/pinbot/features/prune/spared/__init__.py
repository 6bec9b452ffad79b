"""Finds the images that `prune` must spare."""
