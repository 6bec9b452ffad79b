#!/usr/bin/env bash
# Runs a command with a real Docker engine and a real registry, then stops what it started.
#
#   ci/rig.sh [OPTION...] COMMAND...
#
#   --image-store classic|containerd  the engine must have this one
#   --in-memory                       a private engine and its registry keep images in memory, which suits small ones
#   --bare                            leave out what only the tests need: the tools for development, a C++ compiler,
#                                     busybox and arm64 emulation
#   --emulation                       with --bare, keep the emulation
#
# The command gets:
#   PATH             .venv/bin, docker and docker-registry; ci/tool.sh has more
#   DOCKER_HOST      your engine if it answers and has that image store, else a private one (which needs root or sudo)
#   DOCKER_CONFIG    a private folder, with buildx and no credentials
#   RIG_IMAGE_STORE  the engine's: classic or containerd
#   RIG_REGISTRY     host and port of an empty registry on loopback
#   RIG_CACHE        the download cache, which is safe to delete between runs
#   RIG_BUSYBOX      a folder of static busybox binaries, named amd64 and arm64
#
# Rigs can run side by side, and a rig inside a rig reuses the outer one.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/processes.sh"
source "$root/ci/rig/packages.sh"
source "$root/ci/rig/services.sh"
source "$root/ci/rig/engine.sh"
source "$root/ci/rig/emulation.sh"

usage() { die "usage: ci/rig.sh [--image-store classic|containerd] [--in-memory] [--bare [--emulation]] COMMAND..."; }

use_tools() { PATH=$("$root/ci/tool.sh" "$@"):$PATH; }

install_basics() {
    have git || apt_install git
    [[ -e /etc/ssl/certs/ca-certificates.crt ]] || apt_install ca-certificates
    have docker-registry || use_tools registry
    PATH=$("$root/ci/venv.sh" "$@")/bin:$PATH:/usr/sbin:/sbin
}

install_for_tests() {
    have cmake || apt_install cmake
    have ssh-keygen || apt_install openssh-client
    have g++ || apt_install g++
    have make || apt_install make
    [[ -e /usr/include/gtest/gtest.h ]] || apt_install libgtest-dev
    RIG_BUSYBOX=$("$root/ci/tool.sh" busybox)
    export RIG_BUSYBOX
}

outer_rig_suits() {
    [[ ${RIG_ROOT-} == "$root" ]] && [[ -v RIG_BUSYBOX || ($bare && ! $emulation) ]] && engine_suits "$store"
}

tear_down() {
    if [[ -v RIG_REGISTRY && $DOCKER_HOST != "${RIG_PRIVATE_ENGINE-}" ]]; then forget_images; fi
    stop_service registry
    release_emulation
    rm -rf "$run_dir" ${registry_storage:+"$registry_storage"}
}

store=any medium=disk bare="" emulation=""
while [[ ${1-} == -* ]]; do
    case $1 in
    --image-store) [[ ${2-} =~ ^(classic|containerd)$ ]] || usage; store=$2; shift ;;
    --in-memory) medium=memory ;;
    --bare) bare=--bare ;;
    --emulation) emulation=--emulation ;;
    *) usage ;;
    esac
    shift
done
(($# > 0)) || usage
[[ $(uname -sm) == "Linux x86_64" ]] || die "the rig needs Linux on x86-64"

if outer_rig_suits; then exec "$@"; fi
unset RIG_ROOT RIG_REGISTRY RIG_BUSYBOX # They may be those of another rig.

# Not $TMPDIR: this holds the engine's images, which are large, and its sockets, whose paths must be short.
run_dir=$(mktemp -d /var/tmp/pinbot-rig.XXXXXX)
on_exit tear_down

if [[ $bare ]]; then
    install_basics --runtime
else
    install_basics
    install_for_tests
fi
if [[ $emulation || ! $bare ]]; then hold_emulation; fi

if engine_suits "$store"; then
    use_running_engine
    start_registry
    export RIG_ROOT=$root
    run_command terminate_tree "$@"
else
    [[ ! -v RIG_PRIVATE_ENGINE || $store != any ]] || die "the private engine does not answer"
    # This script runs again beside the new engine, and then takes the branch above.
    export RIG_PRIVATE_ENGINE=unix://$run_dir/docker.sock
    with_private_engine "$store" "$medium" "$root/ci/rig.sh" $bare $emulation "$@"
fi
