# shellcheck shell=bash
version() { dpkg-query --show --showformat='${Version}' libgtest-dev; }
build() { g++ -O0 tests.cpp -o tests -lgtest -lgtest_main -pthread; }
run() { ./tests --gtest_output="xml:$PINBOT_OUT/unit.xml"; }
