"""The INI's recipes, checks and settings."""
