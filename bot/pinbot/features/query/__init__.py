"""The commands that only read: status, resolve and --candidate."""
