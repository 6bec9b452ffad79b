# With cuobjdump. It needs the machine's g++.
conda_forge cuda-nvcc-impl=13 cuda-cuobjdump=13
