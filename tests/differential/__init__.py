"""Holds pinbot's builds and fingerprints to what BuildKit makes of generated cases. See CONTRIBUTING.md."""
