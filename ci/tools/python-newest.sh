# Remove it from the cache to get a later release.
conda_forge python
