"""The commands that only read: status, show, resolve and --candidate."""
