"""The commands that only read: status, show, diff and bases."""
