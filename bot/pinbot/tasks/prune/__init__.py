"""The work of `prune`."""
