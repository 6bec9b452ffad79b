conda_forge git-lfs
