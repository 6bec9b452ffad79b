"""`pinbot check`: audit the pins and their copies."""
