"""`pinbot rollback`: propose a pin's earlier value."""
