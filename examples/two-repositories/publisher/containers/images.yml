x-versions:
  cmake: &cmake 3.31

trees.cpu:
  dockerfile: build
  build_args: {CMAKE_VERSION: *cmake, BLAS: openblas-0.3.30}

trees.gpu:
  dockerfile: build
  build_args: {CMAKE_VERSION: *cmake, BLAS: cublas-12.9}

trees.lint:
  dockerfile: lint
