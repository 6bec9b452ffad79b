# The others are Python packages, in requirements/dev.lock.
conda_forge actionlint shellcheck
