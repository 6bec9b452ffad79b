#!/usr/bin/env bash
# Runs the tests against a real engine and registry: ci/test.sh [PYTEST ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."
exec ci/rig.sh pytest --numprocesses=auto "$@"
