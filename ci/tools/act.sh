# Runs GitHub's workflows on this machine.
conda_forge act
