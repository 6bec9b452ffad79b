conda: {cuda: 13.1.0, python: 3.13, linux: ubuntu24.04}
wheel: {cuda: 13.1.0, python: 3.13, linux: rocky8}
testwheel: {cuda: 13.1.0, python: 3.13, linux: ubuntu24.04}
