#!/usr/bin/env bash
# Checks out the submodules that $TOKEN can read. actions/checkout would fail on any that it cannot.
set -eu
[ -f .gitmodules ] || exit 0
login=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
export GIT_TERMINAL_PROMPT=0 GIT_CONFIG_COUNT=2
export GIT_CONFIG_KEY_0="http.$GITHUB_SERVER_URL/.extraheader" GIT_CONFIG_VALUE_0="Authorization: Basic $login"
export GIT_CONFIG_KEY_1="url.$GITHUB_SERVER_URL/.insteadOf" GIT_CONFIG_VALUE_1="git@${GITHUB_SERVER_URL#*://}:"
git submodule sync --recursive
git config --file .gitmodules --null --get-regexp '\.path$' | while read -r _ && read -r -d '' path; do
  git submodule update --init --recursive --force --depth 1 -- "$path" </dev/null ||
    echo "::warning::a submodule is left out; if it is private, set the secret PINBOT_SUBMODULES_TOKEN"
done
