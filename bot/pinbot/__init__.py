"""Builds, validates and promotes CI images, and proposes their pins."""

__version__ = "0.1.0"
