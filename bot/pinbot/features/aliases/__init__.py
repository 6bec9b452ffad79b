"""Aliases: moving tags that follow the pins."""
