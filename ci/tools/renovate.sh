# A peer in the benchmark.
npm_install renovate
