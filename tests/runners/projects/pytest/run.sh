# shellcheck shell=bash
version() { pytest -VV 2>&1 | grep -oE 'pytest(-[a-z]+-| version )[0-9.]+' | sed 's/ version /-/' | sort -u | xargs; }
run() { pytest cases.py -n1 --reruns 1 --tb=line -o junit_logging=system-out --junitxml="$PINBOT_OUT/unit.xml"; }
