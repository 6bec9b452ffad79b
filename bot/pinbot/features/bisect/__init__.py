"""`pinbot bisect`: find the pin with which a check began to fail."""
