#!/usr/bin/env bash
# Runs a command with a real Docker engine, a real registry and arm64 emulation, then stops what it started.
#
#   ci/rig.sh [--image-store classic|containerd] [--with-renovate] COMMAND...
#
# The command gets:
#   PATH           .venv/bin, docker, docker-registry, act, actionlint, crane and shellcheck
#   DOCKER_HOST    your engine if it answers and has that image store, else a private one (which needs root or sudo)
#   DOCKER_CONFIG  a private folder, with buildx and no credentials
#   RIG_REGISTRY   host and port of an empty registry on loopback
#   RIG_BUSYBOX    a folder of static busybox binaries, named amd64 and arm64 (they run only as `busybox`)
#   RIG_CACHE      the download cache, which is safe to delete between runs
#
# Rigs can run side by side, and a rig inside a rig reuses the outer one.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/processes.sh"
source "$root/ci/rig/install.sh"
source "$root/ci/rig/services.sh"
source "$root/ci/rig/engine.sh"
source "$root/ci/rig/emulation.sh"

usage() { die "usage: ci/rig.sh [--image-store classic|containerd] [--with-renovate] COMMAND..."; }

tear_down() {
    if [[ -v RIG_REGISTRY && $DOCKER_HOST != "${RIG_PRIVATE_ENGINE-}" ]]; then forget_images; fi
    stop_service registry
    release_emulation
    rm -rf "$run_dir"
}

store=any with_renovate=false
while [[ ${1-} == -* ]]; do
    case $1 in
    --image-store) [[ ${2-} =~ ^(classic|containerd)$ ]] || usage; store=$2; shift ;;
    --with-renovate) with_renovate=true ;;
    *) usage ;;
    esac
    shift
done
(($# > 0)) || usage
[[ $(uname -sm) == "Linux x86_64" ]] || die "the rig needs Linux on x86-64"

if [[ ${RIG_ROOT-} == "$root" ]] && engine_suits "$store"; then
    if $with_renovate; then install_renovate; fi
    exec "$@"
fi

export RIG_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pinbot
unset RIG_ROOT RIG_REGISTRY # They may be those of another rig.
mkdir -p "$RIG_CACHE"

# Not $TMPDIR: this holds the engine's images, which are large, and its sockets, whose paths must be short.
run_dir=$(mktemp -d /var/tmp/pinbot-rig.XXXXXX)
on_exit tear_down
mkdir "$run_dir/bin"
PATH=$root/.venv/bin:$run_dir/bin:$PATH:/usr/sbin:/sbin

install_tools
if $with_renovate; then install_renovate; fi
hold_emulation

if engine_suits "$store"; then
    use_running_engine
    start_registry
    export RIG_ROOT=$root
    run_command terminate_tree "$@"
else
    [[ ! -v RIG_PRIVATE_ENGINE || $store != any ]] || die "the private engine does not answer"
    # This script runs again beside the new engine, and then takes the branch above.
    export RIG_PRIVATE_ENGINE=unix://$run_dir/docker.sock
    with_private_engine "$store" "$root/ci/rig.sh" "$@"
fi
