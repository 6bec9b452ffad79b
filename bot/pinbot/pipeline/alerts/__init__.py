"""Alerts: keep one issue open while bumps fail."""
