"""A folder for each thing that pinbot does besides a bump."""
