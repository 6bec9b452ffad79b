"""The repository, its INI and its history."""
