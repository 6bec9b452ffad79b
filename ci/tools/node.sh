# With npm.
conda_forge nodejs=24
