# cosign 3, which stores a signature as a referrer.
conda_forge cosign=3
