#!/usr/bin/env bash
# pinbot.sh WORD...: runs a command as the main action does, which an action in the same repository cannot name.
# It pushes with $APP_TOKEN if that is set, and else with $JOB_TOKEN.
set -eu
export PINBOT_INPUT_COMMAND="$*" GITHUB_TOKEN=${APP_TOKEN:-$JOB_TOKEN} PINBOT_ACTIONS_TOKEN=true
if [[ -n ${APP_TOKEN:-}${PINBOT_PUSH_TOKEN:-} ]]; then PINBOT_ACTIONS_TOKEN=false; fi
unset APP_TOKEN JOB_TOKEN
for name in "${!SET_@}"; do # build secrets; one that is empty would hide the runner's own
    if [[ -n ${!name} ]]; then export "${name#SET_}=${!name}"; fi
    unset "$name"
done
exec bash "$(dirname "$0")/../ci/action.sh"
