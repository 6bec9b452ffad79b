"""Decides, from listings, what `prune` can delete."""
