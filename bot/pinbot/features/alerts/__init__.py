"""Alerts: an issue that stays open while a base branch's images fail."""
