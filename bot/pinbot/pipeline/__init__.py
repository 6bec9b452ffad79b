"""The stages of a bump. Start at bump.py."""
