"""Data files, from which recipes take values: JSON, YAML, TOML, .env and plain text."""
