#!/usr/bin/env bash
# Runs pinbot beside its peers, prints a table, and exits 1 if a target is missed: ci/bench.sh [CASE...]
# Each case is a file in benchmarks/; __main__.py lists them.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$(ci/tool.sh crane node renovate syft):$PATH
exec ci/rig.sh env PYTHONPATH="$PWD/tests" python -m benchmarks "$@"
