"""Fuzzes pinbot's own parsers: `python -m tests.fuzz --help`."""
