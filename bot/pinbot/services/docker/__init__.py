"""The Docker engine: builds and containers."""
