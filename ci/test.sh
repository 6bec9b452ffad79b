#!/usr/bin/env bash
# Runs the tests against a real engine and registry: ci/test.sh [PYTEST ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."
# A test waits for a service or a time-out for about half of its time.
exec ci/rig.sh pytest --numprocesses=$((2 * $(nproc) + 1)) --maxprocesses=16 --dist=worksteal "$@"
