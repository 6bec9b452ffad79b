"""Small things that any program needs."""
