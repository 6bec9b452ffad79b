# shellcheck shell=bash
version() { ctest --version | grep -oE '[0-9.]{3,}'; }
run() { ctest --repeat until-pass:2 --output-junit "$PINBOT_OUT/unit.xml"; }
