#!/bin/sh
# This project cannot be built with CMake 4 yet.
test "${CMAKE_VERSION%%.*}" = 3
