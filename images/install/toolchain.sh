#!/bin/sh
# Installs what every image has: a C++ compiler, CMake, Ninja, Python and pytest.
set -eu

"$(dirname "$0")/apt.sh" \
    ca-certificates \
    cmake \
    g++ \
    git \
    make \
    ninja-build \
    python3 \
    python3-pip \
    python3-pytest
