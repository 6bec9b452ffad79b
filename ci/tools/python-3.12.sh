# The Python of GitHub's hosted runners, and so of the action.
conda_forge python=3.12
