#!/usr/bin/env bash
# Carries receipts between the jobs of one run. A receipt is named by its content, so artifacts merge in any order.
#
#   receipts.sh merge   copies those that were downloaded into $PINBOT_RECEIPTS
#   receipts.sh pack    copies those that this job added into a folder to upload, and names its artifact
set -euo pipefail
shopt -s nullglob
received=$PINBOT_RECEIPTS.in added=$PINBOT_RECEIPTS.out
mkdir -p "$PINBOT_RECEIPTS" "$received" "$added"

case $1 in
merge) cp -R "$received/." "$PINBOT_RECEIPTS" ;;
pack)
    for file in "$PINBOT_RECEIPTS"/*.json; do
        [[ -e $received/${file##*/} ]] || cp "$file" "$added"
    done
    # An artifact is never replaced: a re-run needs what the failed attempt built.
    echo "name=pinbot-receipts-$GITHUB_JOB-$GITHUB_RUN_ATTEMPT-$(od -An -N6 -tx1 /dev/urandom | tr -d ' ')" >>"$GITHUB_OUTPUT"
    ;;
esac
