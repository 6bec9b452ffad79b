# A peer in the benchmark.
conda_forge crane
