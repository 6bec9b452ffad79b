cuda: [12.4.1, 12.9.1, 13.0.2, 13.1.0]
python: [3.10, 3.11, 3.12, 3.13]
linux: [rocky8, ubuntu22.04, ubuntu24.04, ubuntu26.04]
kinds: [conda, wheel, testwheel]
exclude:
  # An older CUDA does not run on a newer Linux.
  - {cuda: 12.4.1, linux: ubuntu24.04}
  - {cuda: 12.4.1, linux: ubuntu26.04}
  - {cuda: 12.9.1, linux: ubuntu26.04}
  - {cuda: 13.0.2, linux: ubuntu26.04}
  # Wheels are built on the oldest glibc, with the last CUDA of each major version.
  - {kind: wheel, linux: ubuntu22.04}
  - {kind: wheel, linux: ubuntu24.04}
  - {kind: wheel, linux: ubuntu26.04}
  - {kind: wheel, cuda: 12.4.1}
  - {kind: wheel, cuda: 13.0.2}
