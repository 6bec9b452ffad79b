"""`pinbot doctor`: try what a bump needs, without a build."""
