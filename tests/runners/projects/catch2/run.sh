# shellcheck shell=bash
version() { dpkg-query --show --showformat='${Version}' catch2; }
build() { g++ -O0 tests.cpp -o tests; }
run() { ./tests --reporter junit --out "$PINBOT_OUT/unit.xml"; }
