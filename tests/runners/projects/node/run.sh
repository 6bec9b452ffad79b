# shellcheck shell=bash
version() { node --version; }
run() { node --stack-trace-limit=0 --test --test-reporter=junit --test-reporter-destination="$PINBOT_OUT/unit.xml"; }
