"""What a build reads, and the fingerprint of that."""
