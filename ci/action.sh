#!/usr/bin/env bash
# The action's one step. It runs pinbot from the action's own checkout, so the two cannot differ in version.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
lock=$root/requirements/runtime.lock

# -I and -P keep Python from importing files of the user's repository, which may be a fork's.
if ! python3 -I -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "::error::pinbot needs Python 3.11 or newer as python3; add actions/setup-python before this step"
    exit 2
fi

export PYTHONPATH=$root/bot

# Every CI run reads its pins, which takes only the standard library. -S hides the runner's own packages.
reads_pins='^[[:space:]]*(get|list)([[:space:]]|$)'
if [[ ${PINBOT_INPUT_COMMAND:-} =~ $reads_pins && $PINBOT_INPUT_COMMAND != *--candidate* ]]; then
    exec python3 -P -S -m pinbot.action
fi

environment=${RUNNER_TOOL_CACHE:-$RUNNER_TEMP}/pinbot-$({ python3 -VV && cat "$lock"; } | cksum | cut -d' ' -f1)
if [[ ! -d $environment ]]; then
    echo "::group::Install pinbot's dependencies"
    python3 -I -m venv "$environment.$$"
    "$environment.$$/bin/python" -I -m pip install --disable-pip-version-check --require-hashes -r "$lock"
    # Only a whole one gets the name. Another job on this runner may have got there first.
    python3 -I -c 'import os, sys; os.rename(*sys.argv[1:])' "$environment.$$" "$environment" 2>/dev/null ||
        rm -rf "$environment.$$"
    echo "::endgroup::"
fi

exec "$environment/bin/python" -P -X utf8 -m pinbot.action
