"""The work of `doctor`, with a file for each area."""
