"""References, tags, platforms and manifests."""
