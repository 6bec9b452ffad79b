# shellcheck shell=bash
version() { lit --version | cut -d' ' -f2; }
run() { lit --workers 1 --xunit-xml-output "$PINBOT_OUT/unit.xml" .; }
