#!/usr/bin/env bash
# Runs the tests against a real engine and registry: ci/test.sh [PYTEST ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."
unset PYTHONDONTWRITEBYTECODE # or each worker would compile pytest's plugins and the tests anew
# A test waits for a service or a time-out for about half of its time.
exec ci/rig.sh --in-memory pytest --numprocesses=$((2 * $(nproc) + 1)) --maxprocesses=16 --dist=worksteal "$@"
