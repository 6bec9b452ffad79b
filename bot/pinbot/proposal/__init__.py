"""The bot's branch: its commits, declines and push checks."""
