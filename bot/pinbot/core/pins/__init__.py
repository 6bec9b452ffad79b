"""The INI's pins and their copies: reading them, and editing them byte for byte."""
