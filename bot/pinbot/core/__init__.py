"""What pinbot knows and decides. Nothing here uses the network or starts a process."""
