# The oracle for the inventory.
conda_forge syft
