"""The source commit, its inputs and build contexts."""
