"""Writes a repository's first INI and workflows."""
