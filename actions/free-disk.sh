#!/usr/bin/env bash
# free-disk.sh GIGABYTES: on one of GitHub's own runners, removes tools that no step uses until there is that much room.
set -eu
needed=${1:-0}
tools=(/usr/local/lib/android /usr/local/.ghcup /usr/share/dotnet /usr/share/swift /opt/hostedtoolcache/CodeQL)

if [[ ${RUNNER_ENVIRONMENT:-} != github-hosted || -n ${ACT:-} ]]; then exit 0; fi
for folder in "${tools[@]}"; do
    free=$(df --output=avail --block-size=GB . | tr -dc 0-9)
    if [[ $free -ge $needed ]]; then break; fi
    echo "$free GB are free, and $needed may be needed: removing $folder"
    sudo rm -rf "$folder"
done
